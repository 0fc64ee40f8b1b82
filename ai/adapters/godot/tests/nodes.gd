extends "rig.gd"
## The extension's nodes, used as a game's scripts use them.


func test_rays_heed_the_mask_and_ignored_groups_and_pass_through_actors() -> void:
	var guard := actor("Guard", "sentry", 1, 5)
	var thief := actor("Thief", "", 7, 5).get_parent()
	actor("Friend", "", 2, 5).change("groups", ["crowd"])
	var noticed := heard(guard.noticed)
	var lost := heard(guard.lost)
	heard(guard.task_called)
	wall(3, 5, 0.2, 4).add_to_group("glass")
	var crate := wall(5, 5, 1, 1)
	await ticks(5)
	check(thief in guard.get_seen(), false)
	crate.collision_layer = 2
	await ticks(2)
	check(noticed.back(), [thief, &"sight", at(7, 5)])
	world.sight_mask = 3
	await ticks(2)
	check(lost, [[thief, &"sight", at(7, 5)]])
	check(thief in guard.get_known(), true)


func test_a_script_answers_a_task_and_may_call_back_or_free_the_agent() -> void:
	var thief := actor("Thief", "", 7, 5).get_parent()
	var guards := [2, 4, 6].map(func(z: int) -> Node: return actor("Guard", "sentry", 1, z))
	for guard: StakeoutAgent in guards:
		guard.change("team", "watch")
	var states := heard(guards[0].state_changed)
	var calls := heard(guards[0].task_called)
	guards[1].task_called.connect(
		func(task: StakeoutCall) -> void:
			world.make_noise_by(thief, at(1, 4), at(9, 0).x, "cough")
			guards[2].get_parent().free()
			task.fail("hoarse")
	)
	var noises := heard(guards[0].heard)
	await ticks(6)
	var task: StakeoutCall = calls[0][0]
	check([task.task, task.arguments], [&"shout", {"at": thief, "times": 2.0}])
	check(guards[0].get_tasks(), PackedStringArray(["call", "shout", "states"]))
	task.done()
	await ticks(2)
	check(states, [[&"", &"watch"], [&"watch", &"alarm"], [&"alarm", &"calm"]])
	check(noises, [[thief, &"cough", at(1, 4)]])
	check([calls.size(), task.is_open(), guards[1].get_state()], [1, false, &"hoarse"])


func test_a_save_brings_back_bodies_states_and_open_calls() -> void:
	ground(0, 20)
	var walker := actor("Walker", "walker", 1, 9)
	walker.patrol = [at(19, 9)]
	var guard := actor("Guard", "sentry", 1, 1)
	actor("Thief", "", 7, 1)
	var calls := heard(guard.task_called)
	var cancelled := heard(guard.task_cancelled)
	await ticks(30, [walker])
	var place: Variant = walker.get_parent().position
	var bytes := world.save_state()
	check(world.load_state(bytes.slice(9)), false)
	check_error("damaged")
	await ticks(30, [walker])
	var late := actor("Late", "sentry", 1, 20)
	await ticks(1)
	check(world.load_state(bytes), true)
	check([walker.get_parent().position, cancelled], [place, calls])
	calls[0][0].done()
	await ticks(2)
	check([guard.get_state(), calls.size(), late.get_state()], [&"alarm", 2, &"watch"])
	calls[1][0].done()
	await ticks(2)
	check(guard.get_state(), &"calm")


func test_a_saved_file_patches_the_living_and_a_mistake_leaves_them() -> void:
	var guard := actor("Guard", "sentry", 1, 5)
	var path := "res://tests/sentry.yaml"
	var text := FileAccess.get_file_as_string(path)
	await ticks(5)
	guard.set_fact("ammo", 5)
	FileAccess.open(path, FileAccess.WRITE).store_string(text.replace("sees_target", "sees_taget"))
	await ticks(65)
	check_error("tests/sentry.yaml:7:46: error")
	check(guard.get_state(), &"watch")
	var mended := text.replace("alarm, when: sees_target", "calm, when: ammo == 5")
	FileAccess.open(path, FileAccess.WRITE).store_string(mended)
	await ticks(35)
	check(guard.get_state(), &"calm")
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func test_facts_may_be_set_before_the_agent_has_joined() -> void:
	var guard := actor("Guard", "sentry", 1, 5)
	var friend := actor("Friend", "", -9, 5).get_parent()
	var facts := {"ammo": 2.5, "friend": friend, "post": at(3, 4), "mood": "wild"}
	check(guard.get_fact("ammo"), 1.0)
	for fact: String in facts:
		guard.set_fact(fact, facts[fact])
	world.set_squad_fact("watch", "alarm", true)
	await ticks(4)
	check(facts.keys().map(guard.get_fact), facts.values())
	check(world.get_squad_fact("watch", "alarm"), true)
	guard.set("facts/mood", "cross")
	check_error("Guard/")


func test_mistakes_are_errors_that_name_the_node_once() -> void:
	var guard := actor("Guard", "sentyr", 1, 5)
	actor("Thief", "", 7, 5)
	await ticks(5)
	check_error("no type called `sentyr` (did you mean `sentry`?)")
	guard.actor_type = "sentry"
	await ticks(5)
	check_error("its brain calls `shout`, so connect `task_called`")
	check(guard.get_state(), &"hoarse")
	world.make_noise(Vector4(), 1)
	check_error("is a Vector")
	var stray := actor("Stray", "", 0, 0)
	stray.types_file = "res://tests/sentry.yaml"
	stray.actor_type = "sentry"
	await ticks(2)
	check_error("must end in `.part.yaml`")


func test_a_route_takes_a_link_and_opens_a_door() -> void:
	ground(0, 8)
	ground(11, 20)
	var walker := actor("Walker", "walker", 1, 5)
	var post: Node = make("Node")
	post.position = at(19, 5)
	scene.add_child(post)
	walker.patrol = [post]
	var failed := heard(walker.route_failed)
	await ticks(5)
	check(failed[0], [&"no_route"])
	var link: Node = make("NavigationLink")
	link.start_position = at(7, 5)
	link.end_position = at(12, 5)
	scene.add_child(link)
	var door := wall(15, 5, 0.5, 12)
	door.add_to_group("door")
	door.set_meta("opens_for", "keys")
	walker.door_opened.connect(func(opened: Node) -> void: world.set_door_open(opened, true))
	var opened := heard(walker.door_opened)
	var on_link := 0
	for _tick in 480:
		await ticks(1, [walker])
		on_link += int(walker.is_on_link())
	# The link is 5 m long, at 3 m/s.
	check([opened, absi(on_link - 100) < 3], [[[door]], true])
	check_near(walker.get_parent(), 19, 5)


func test_tiles_and_cells_are_ground() -> void:
	var region := ground(0, 4)
	var map: Node = TileMapLayer.new() if flat else GridMap.new()
	if flat:
		var source := TileSetAtlasSource.new()
		source.texture = ImageTexture.create_from_image(
			Image.create(16, 16, false, Image.FORMAT_L8)
		)
		map.tile_set = TileSet.new()
		map.tile_set.tile_size = Vector2i(128, 320)
		map.tile_set.add_navigation_layer()
		map.tile_set.add_source(source)
		source.create_tile(Vector2i.ZERO)
		source.get_tile_data(Vector2i.ZERO, 0).set_navigation_polygon(0, region.navigation_polygon)
	else:
		map.cell_size = Vector3(4, 1, 10)
		map.cell_center_y = false
		map.bake_navigation = true
		map.mesh_library = MeshLibrary.new()
		map.mesh_library.create_item(0)
		map.mesh_library.set_item_navigation_mesh(0, region.navigation_mesh)
	# A cell's mesh starts at its centre.
	map.position = at(2, -5)
	for cell: Vector2i in [Vector2i(0, 0), Vector2i(1, 0), Vector2i(2, 0), Vector2i(2, 1)]:
		if flat:
			map.set_cell(cell, 0, Vector2i.ZERO)
		else:
			map.set_cell_item(Vector3i(cell.x, 0, cell.y), 0)
	scene.add_child(map)
	region.free()
	var walker := actor("Walker", "", 5, 1)
	var arrived := heard(walker.arrived)
	walker.walk_to(at(15, 19))
	# The way bends at (12, 10). Only a tile's ground is drawn back from its edge.
	var nearest := INF
	for _tick in 440:
		await ticks(1, [walker])
		nearest = minf(nearest, walker.get_parent().position.distance_to(at(12, 10)) / at(1, 0).x)
	check([arrived.size(), nearest > 0.34], [1, flat])
	check_near(walker.get_parent(), 15, 19)


func test_a_body_may_change_its_parent_but_is_new_after_time_away() -> void:
	var guard := actor("Guard", "sentry", 1, 5)
	var walker := actor("Walker", "walker", 1, 25)
	var cart: Node = make("Node")
	scene.add_child(cart)
	walker.patrol = [at(9, 9)]
	await ticks(5)
	check_error("no navigation mesh has been baked")
	guard.set_fact("ammo", 3)
	guard.get_parent().reparent(cart)
	await ticks(2)
	check([guard.get_fact("ammo"), guard.actor_name], [3.0, "guard"])
	cart.remove_child(guard.get_parent())
	await ticks(2)
	cart.add_child(guard.get_parent())
	await ticks(2)
	check([guard.get_fact("ammo"), guard.get_state()], [1.0, &"watch"])


func test_an_upright_sprite_looks_where_it_goes_and_a_paused_one_stops() -> void:
	ground(0, 10)
	var walker := actor("Walker", "walker", 5, 1)
	var rotation: Variant = walker.get_parent().rotation
	walker.turns_parent = false
	walker.patrol = [at(5, 9)]
	await ticks(40, [walker])
	check(walker.facing.is_equal_approx(at(0, 1).normalized()), true)
	check([walker.velocity.is_equal_approx(at(0, 3)), walker.get_goal()], [true, at(5, 9)])
	check(walker.get_parent().rotation, rotation)
	walker.get_parent().process_mode = Node.PROCESS_MODE_DISABLED
	await ticks(2)
	check(walker.velocity, at(0, 0))


func test_cones_routes_and_states_are_drawn() -> void:
	ground(0, 10)
	actor("Guard", "sentry", 1, 1)
	actor("Walker", "walker", 1, 9).patrol = [at(9, 9)]
	world.debug_draw = true
	await ticks(5)
	var drawing := world.get_child(0, true)
	var labels := drawing.get_children().map(func(label: Node) -> String: return label.text)
	check(labels, ["watch", "patrol"])
	# The cone reaches 8 m east, and 55° to the north. The route lies along z = 9.
	var bounds: AABB = drawing.mesh.get_aabb()
	var corners := [bounds.position, bounds.end].map(
		func(it: Vector3) -> Vector2:
			return Vector2(it.x, it.y) / METRE if flat else Vector2(it.x, it.z)
	)
	check(corners[0].is_equal_approx(Vector2(1, 1 - 8 * sin(deg_to_rad(55)))), true)
	check(corners[1].is_equal_approx(Vector2(9, 9)), true)
	world.debug_draw = false
	await ticks(2)
	check(world.get_child_count(true), 0)


func test_a_save_in_a_pause_disturbs_nobody() -> void:
	var guard := actor("Guard", "sentry", 1, 5)
	var thief := actor("Thief", "", 7, 5).get_parent()
	var calls := heard(guard.task_called)
	await ticks(5)
	paused = true
	var bytes := world.save_state()
	paused = false
	await ticks(1)
	check([guard.get_state(), calls.size(), calls[0][0].is_open()], [&"alarm", 1, true])
	paused = true
	world.load_state(bytes)
	paused = false
	check([guard.get_state(), guard.get_target(), guard.enabled], [&"alarm", thief, true])


func test_an_actor_outlives_its_world_and_settings_may_come_late() -> void:
	var thief := actor("Thief", "", 7, 5).get_parent()
	await ticks(4)
	world.queue_free()
	world = StakeoutWorld.new()
	scene.add_child(world)
	var guard := actor("Guard", "sentry", 1, 5)
	world.tasks = ["shout"]
	# A part of its own body hides nothing from it.
	guard.get_parent().add_child(box("StaticBody", 0, 0, 1, 1))
	var seen := []
	guard.noticed.connect(
		func(who: Node, _sense: StringName, _at: Variant) -> void:
			seen.append(who)
			world.free()
	)
	await ticks(6)
	check(seen, [thief])
