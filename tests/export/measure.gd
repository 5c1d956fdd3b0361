extends "res://driver.gd"
## Puts a driver's script through one manoeuvre of Skidpad's bench, and prints what it finds.

const TURN_SPEED: float = 50.0 / 3.6
const SETTLED: float = 5.0

var manoeuvre: String = ""
var _time: float = 0.0
var _start: Vector3
var _sums: Vector3 = Vector3.ZERO
var _last_speed: float = 0.0
var _angle: float = 0.0


func next_steering(_speed: float, _delta: float) -> float:
	return _angle


func _integrate_forces(state: PhysicsDirectBodyState3D) -> void:
	var time: float = _time - SETTLED
	_time += state.step
	var is_starting: bool = absf(time) < state.step / 2.0
	var level: Vector3 = state.linear_velocity * Vector3(1, 0, 1)
	var centre: Vector3 = state.transform.origin + state.center_of_mass
	var nose: Vector3 = state.transform.basis * NOSE
	# What is set here reaches the wheels in the next tick.
	var is_due: bool = time > -1.5 * state.step
	match manoeuvre:
		"settle" when is_starting:
			_finish({"com_height_m": centre.y})
		"launch":
			throttle = float(is_due)
			for kmh: int in [60, 100]:
				if _last_speed < kmh / 3.6 and level.length() >= kmh / 3.6:
					print(JSON.stringify({"time_to_%d_kmh_s" % kmh: time - state.step * (1.0 - inverse_lerp(_last_speed, level.length(), kmh / 3.6))}))
			_last_speed = level.length()
		"brake":
			footbrake = float(is_due)
			if is_starting:
				_start = centre
				state.linear_velocity = nose.slide(Vector3.UP).normalized() * 80.0 / 3.6
				state.angular_velocity = Vector3.ZERO
			elif time > 0.0 and level.length() < 1.0 / 3.6:
				_finish({"brake_80_kmh_m": (centre - _start).slide(Vector3.UP).length()})
		"step_steer" when time > -state.step / 2.0:
			var way: Vector3 = (nose.slide(Vector3.UP) if is_starting else level).normalized()
			state.linear_velocity = way * TURN_SPEED + Vector3.UP * state.linear_velocity.y
			var along: Array = _mounts.map(func(mount: Transform3D) -> float: return mount.origin.dot(NOSE))
			_angle = -atan((along.max() - along.min()) * 4.0 / TURN_SPEED ** 2) * float(time > 1.0)
			if time > 5.0:
				_sums += Vector3(-state.angular_velocity.y, -asin((state.transform.basis * Vector3.UP.cross(NOSE)).y), 1.0)
			if time > 7.0:
				_finish({"yaw_rate_deg_s": rad_to_deg(_sums.x / _sums.z), "roll_deg": rad_to_deg(_sums.y / _sums.z)})


func _finish(results: Dictionary) -> void:
	print(JSON.stringify(results))
	manoeuvre = ""
