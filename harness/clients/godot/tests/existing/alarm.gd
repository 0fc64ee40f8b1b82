extends Node

var sight_range := 8.0
