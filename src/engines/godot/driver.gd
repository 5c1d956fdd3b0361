extends VehicleBody3D
## Drives as the vehicle does in Skidpad, with the arrow keys and Space.
## To drive it from your own code, turn `reads_keys` off and set the four inputs.

# TUNE

@export var reads_keys: bool = true
## From -1 for reverse to 1.
var throttle: float = 0.0
var footbrake: float = 0.0
var handbrake: float = 0.0
## From -1 for right to 1 for left.
var steer: float = 0.0

var _wheels: Array[VehicleWheel3D] = []
## Godot moves a wheel's node as it runs, so its place is kept.
var _mounts: Array[Transform3D] = []


func _ready() -> void:
	for child: Node in get_children():
		if child is VehicleWheel3D:
			_wheels.append(child)
			_mounts.append(child.transform)


func _physics_process(delta: float) -> void:
	var speed: float = linear_velocity.dot(global_basis * NOSE)
	if reads_keys:
		var pedal: float = Input.get_axis("ui_down", "ui_up")
		var stopping: bool = pedal * speed < -0.5
		throttle = 0.0 if stopping else pedal
		footbrake = absf(pedal) if stopping else 0.0
		handbrake = Input.get_action_strength("ui_select")
		steer = Input.get_axis("ui_right", "ui_left")
	engine_force = throttle * full_force(absf(speed)) if throttle > 0.0 or speed > -REVERSE_SPEED else 0.0
	steering = next_steering(absf(speed), delta)
	for wheel: VehicleWheel3D in _wheels:
		var at_rear: float = footbrake * BRAKE * REAR_BRAKE + handbrake * HANDBRAKE
		wheel.brake = (footbrake * BRAKE if wheel.use_as_steering else at_rear) * delta
	apply_central_force(-DRAG * linear_velocity.length() * linear_velocity)
	for bar: Vector3 in BARS:
		_twist(int(bar.x), int(bar.y), bar.z)
		_twist(int(bar.y), int(bar.x), bar.z)


## In newtons on each driven wheel, at a speed in m/s.
func full_force(speed: float) -> float:
	# FORCE


func next_steering(speed: float, delta: float) -> float:
	var wanted: float = steer * MAX_STEER * _along(STEER_AT_SPEED, speed * 3.6)
	return move_toward(steering, wanted, STEER_RATE * delta) if STEER_RATE > 0.0 else wanted


func _twist(own: int, other: int, rate: float) -> void:
	var wheel: VehicleWheel3D = _wheels[own]
	if wheel.is_in_contact():
		var force: float = rate * (_compression(own) - _compression(other))
		apply_force(wheel.get_contact_normal() * force, wheel.get_contact_point() - global_position)


func _compression(index: int) -> float:
	var wheel: VehicleWheel3D = _wheels[index]
	if not wheel.is_in_contact():
		return 0.0
	# Skidpad's live link notes where it has moved a wheel to.
	var mount: Transform3D = wheel.get_meta(&"skidpad_mount", _mounts[index])
	var depth: float = (mount.origin - to_local(wheel.get_contact_point())).dot(mount.basis.y)
	return wheel.wheel_rest_length + wheel.wheel_radius - depth


static func _along(curve: Array[Vector2], x: float) -> float:
	for index: int in range(1, curve.size()):
		if x < curve[index].x:
			var from: Vector2 = curve[index - 1]
			return lerpf(from.y, curve[index].y, maxf(inverse_lerp(from.x, curve[index].x, x), 0.0))
	return curve[-1].y
