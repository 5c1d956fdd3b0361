extends Node
## Lets Skidpad tune a vehicle while the game runs. It listens on loopback only, and only in debug builds.

const SETTINGS: String = "res://addons/skidpad/link.cfg"
const SILENCE_MS: int = 2000
const PACKETS_PER_TICK: int = 64
const BODY_KEYS: Array[String] = [
	"mass", "gravity_scale", "center_of_mass_mode", "center_of_mass", "inertia",
	"linear_damp_mode", "linear_damp", "angular_damp_mode", "angular_damp",
]
const WHEEL_KEYS: Array[String] = [
	"use_as_traction", "use_as_steering", "wheel_roll_influence", "wheel_radius", "wheel_rest_length",
	"wheel_friction_slip", "suspension_travel", "suspension_stiffness", "suspension_max_force",
	"damping_compression", "damping_relaxation",
]

var _socket: PacketPeerUDP = PacketPeerUDP.new()
var _token: String = ""
var _body: VehicleBody3D
var _heard_at: int = 0
var _serial: Variant = null
## What was last set. Only a change is set again, so the game's own scripts keep what they change.
var _applied: Dictionary = {}


func _ready() -> void:
	var settings: ConfigFile = ConfigFile.new()
	if OS.is_debug_build() and settings.load(SETTINGS) == OK:
		_token = str(settings.get_value("link", "token", ""))
	set_physics_process(_token != "" and _socket.bind(int(settings.get_value("link", "port", 0)), "127.0.0.1") == OK)


func _physics_process(delta: float) -> void:
	for _packet: int in mini(_socket.get_available_packet_count(), PACKETS_PER_TICK):
		var json: JSON = JSON.new()
		var parsed: bool = json.parse(_socket.get_packet().get_string_from_utf8()) == OK and json.data is Dictionary
		if parsed and json.data.get("token") is String and json.data.token == _token:
			_socket.set_dest_address(_socket.get_packet_ip(), _socket.get_packet_port())
			_heard_at = Time.get_ticks_msec()
			_tune(json.data)
	if _heard_at > 0 and Time.get_ticks_msec() - _heard_at < SILENCE_MS:
		_socket.put_packet(JSON.stringify(_report(delta)).to_utf8_buffer())


func _tune(message: Dictionary) -> void:
	var body: VehicleBody3D = _find(str(message.get("scene")), str(message.get("node")))
	if body != _body:
		_body = body
		_applied.clear()
	if body == null:
		return
	_serial = message.get("serial")
	if _set_all(body, message.get("body"), BODY_KEYS):
		# Only this makes GodotPhysics3D work the inertia out again.
		body.mass = body.mass
	var wheels: Array[Node] = _wheels()
	var tunes: Variant = message.get("wheels")
	if tunes is Array and tunes.size() == wheels.size():
		for index: int in wheels.size():
			_set_wheel(wheels[index], tunes[index])


func _find(scene: String, path: String) -> VehicleBody3D:
	for body: Node in get_tree().root.find_children("*", "VehicleBody3D", true, false):
		var root: Node = body
		while root != null:
			if root.scene_file_path == scene and str(root.get_path_to(body)) == path:
				return body
			root = root.get_parent()
	return null


func _wheels() -> Array[Node]:
	return _body.get_children().filter(func(child: Node) -> bool: return child is VehicleWheel3D)


func _is_new(node: Node, key: String, value: Variant) -> bool:
	var id: String = "%d/%s" % [node.get_instance_id(), key]
	var is_new: bool = not _applied.has(id) or _applied[id] != value
	_applied[id] = value
	return is_new


## Gives whether anything changed.
func _set_all(node: Node, values: Variant, keys: Array[String]) -> bool:
	var changed: bool = false
	for key: String in keys if values is Dictionary else []:
		var value: Variant = values.get(key)
		if _are_numbers(value, 3):
			value = Vector3(value[0], value[1], value[2])
		elif value is float and node.get(key) is int:
			value = int(value)
		if typeof(value) == typeof(node.get(key)) and _is_new(node, key, value):
			node.set(key, value)
			changed = true
	return changed


func _set_wheel(wheel: VehicleWheel3D, values: Variant) -> void:
	if _set_all(wheel, values, WHEEL_KEYS):
		# A wheel keeps the last command that reached it.
		wheel.engine_force *= float(wheel.use_as_traction)
		wheel.steering *= float(wheel.use_as_steering)
	var all: Variant = values.get("transform") if values is Dictionary else null
	if _are_numbers(all, 12) and _is_new(wheel, "transform", all):
		# A wheel reads its place only as it enters the tree.
		var index: int = wheel.get_index()
		var scene_owner: Node = wheel.owner
		_body.remove_child(wheel)
		var axes: Basis = Basis(Vector3(all[0], all[1], all[2]), Vector3(all[3], all[4], all[5]), Vector3(all[6], all[7], all[8]))
		wheel.transform = Transform3D(axes, Vector3(all[9], all[10], all[11]))
		wheel.set_meta(&"skidpad_mount", wheel.transform)
		_body.add_child(wheel)
		_body.move_child(wheel, index)
		wheel.owner = scene_owner


func _report(delta: float) -> Dictionary:
	if not is_instance_valid(_body) or not _body.is_inside_tree():
		return {"token": _token}
	var turn: Quaternion = _body.global_basis.get_rotation_quaternion()
	return {"token": _token, "frame": {
		"tick": Engine.get_physics_frames(),
		"dt": delta,
		"serial": _serial,
		"origin": _list(_body.global_position),
		"rotation": [turn.x, turn.y, turn.z, turn.w],
		"velocity": _list(_body.linear_velocity),
		"angular_velocity": _list(_body.angular_velocity),
		"wheels": _wheels().map(_report_wheel),
		"values": _all_values() if Engine.get_physics_frames() % 16 == 0 else null,
	}}


func _all_values() -> Variant:
	return {"body": _values(_body, BODY_KEYS), "wheels": _wheels().map(_values.bind(WHEEL_KEYS))}


func _values(node: Node, keys: Array[String]) -> Dictionary:
	var values: Dictionary = {}
	for key: String in keys:
		if node.get(key) is float:
			values[key] = node.get(key)
	return values


func _report_wheel(wheel: VehicleWheel3D) -> Dictionary:
	var report: Dictionary = {"engine_force": wheel.engine_force, "brake": wheel.brake, "steering": wheel.steering}
	if wheel.is_in_contact():
		report.contact = {"point": _list(wheel.get_contact_point()), "normal": _list(wheel.get_contact_normal())}
	return report


static func _are_numbers(value: Variant, count: int) -> bool:
	return value is Array and value.size() == count and value.all(func(item: Variant) -> bool: return item is float)


static func _list(vector: Vector3) -> Array[float]:
	return [vector.x, vector.y, vector.z]
