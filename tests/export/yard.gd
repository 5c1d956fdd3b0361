extends SceneTree
## Stands one copy of a scene's vehicle on level ground for each manoeuvre. They pass through each other.


func _initialize() -> void:
	var ground: StaticBody3D = StaticBody3D.new()
	var plane: CollisionShape3D = CollisionShape3D.new()
	plane.shape = WorldBoundaryShape3D.new()
	ground.add_child(plane)
	root.add_child(ground)
	for manoeuvre: String in ["settle", "launch", "brake", "step_steer"]:
		var car: VehicleBody3D = load(OS.get_cmdline_user_args()[0]).instantiate()
		car.set_script(load("res://measure.gd"))
		car.manoeuvre = manoeuvre
		car.reads_keys = false
		car.can_sleep = false
		car.collision_layer = 2
		for wheel: VehicleWheel3D in car.find_children("*", "VehicleWheel3D", false, false):
			car.position.y = maxf(car.position.y, wheel.wheel_rest_length + wheel.wheel_radius - wheel.position.y)
		root.add_child(car)
