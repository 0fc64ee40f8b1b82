//! Blends a mover's stride with all that pushes it aside or holds it to the ground.

use crate::Vec3;
use crate::navigation::avoidance::Throng;
use crate::navigation::mover::{Mover, Pace};
use crate::navigation::planner::Planner;
use crate::navigation::separation::{self, Crowd};

pub(super) fn set_velocity(
    mover: &mut Mover,
    pace: &Pace,
    planner: &Planner,
    crowd: &Crowd,
    throng: &Throng,
) {
    let (navigator, seconds) = (planner.navigator_for(mover.body.radius), pace.seconds());
    let stride = mover.steer(pace, planner.points(mover.id.slot()), navigator);
    mover.heading = stride.as_ref().and_then(|it| Vec3::ZERO.heading_to(Vec3::from_f64(it.offset)));
    let keeps_apart = mover.enabled && mover.body.separation.is_some();
    let push = if keeps_apart { crowd.push(mover, seconds) } else { None };
    let mut offset = match (&stride, push, mover.body.separation) {
        (Some(stride), Some(push), Some(apart)) => {
            separation::blend(stride, push, apart.distance.into(), seconds)
        }
        (Some(stride), ..) => stride.offset,
        (None, Some(push), _) => [push.offset[0], 0.0, push.offset[1]],
        (None, None, _) => [0.0; 3],
    };
    if let Some(floor) = push.and(navigator).and_then(|navigator| navigator.floor()) {
        let own = stride.as_ref().map_or([0.0; 3], |stride| stride.offset);
        offset = separation::confined(offset, own, mover, floor);
    }
    if push.is_some_and(|push| push.yielded > 0.0) {
        mover.wait_in_line();
    }
    mover.pushed = push.is_some();
    if mover.body.has_heft() {
        let route = planner.points(mover.id.slot());
        offset = mover.heave((offset, stride.as_ref()), (route, navigator), throng, pace);
    }
    let Some(navigator) = navigator.filter(|_| mover.has_storeys) else {
        return mover.drive(offset, stride.as_ref(), pace);
    };
    let speed = stride.as_ref().map_or(mover.body.speed.into(), |stride| stride.speed);
    mover.drive(
        mover.on_the_ground(offset, stride.as_ref(), speed * seconds, navigator),
        stride.as_ref(),
        pace,
    );
    // A step up takes no time.
    let hurry = mover.velocity.length() > speed * 1.001;
    mover.steady_speed =
        mover.steady_speed.map(|it| it.min(speed as f32)).or(hurry.then_some(speed as f32));
}
