
/** `CANNON` is the cannon-es module, and `world` its World. Step it with `step(1 / tune.rate)`. */
export function createVehicle(CANNON, world, position = [0, tune.height, 0]) {
  const vector = (v) => new CANNON.Vec3(...v);
  const [low, high] = [Math.min, Math.max].map((end) => [0, 1, 2].map((axis) => end(...tune.hull.map((point) => point[axis]))));
  const body = new CANNON.Body({ mass: tune.mass, position: vector(position), linearDamping: 0, angularDamping: 0, allowSleep: false });
  body.addShape(new CANNON.Box(vector(high.map((end, axis) => (end - low[axis]) / 2))), vector(high.map((end, axis) => (end + low[axis]) / 2)));
  body.inertia.set(...tune.inertia);
  body.invInertia.set(...tune.inertia.map((moment) => 1 / moment));
  body.updateInertiaWorld(true);
  const vehicle = new CANNON.RaycastVehicle({ chassisBody: body, indexRightAxis: 0, indexUpAxis: 1, indexForwardAxis: 2 });
  for (const wheel of tune.wheels) {
    vehicle.addWheel({
      chassisConnectionPointLocal: vector(wheel.mount),
      directionLocal: vector([0, -1, 0]),
      axleLocal: vector([-1, 0, 0]),
      radius: wheel.radius,
      suspensionRestLength: wheel.restLength,
      suspensionStiffness: wheel.stiffness,
      dampingCompression: wheel.compression,
      dampingRelaxation: wheel.relaxation,
      maxSuspensionTravel: wheel.travel,
      maxSuspensionForce: wheel.maxForce,
      frictionSlip: wheel.friction,
      rollInfluence: ROLL_INFLUENCE,
    });
  }
  vehicle.addToWorld(world);
  const update = driver({
    motion: () => ({ rotation: body.quaternion.toArray(), velocity: body.velocity.toArray(), spin: body.angularVelocity.toArray() }),
    length: (index) => (vehicle.wheelInfos[index].raycastResult.body ? vehicle.wheelInfos[index].suspensionLength : null),
    command(index, force, brake, steering) {
      // Its engine force has the other sign.
      vehicle.applyEngineForce(-force, index);
      vehicle.setBrake(brake, index);
      vehicle.setSteeringValue(steering, index);
    },
    // As forces, they act after the wheels have.
    push: (impulse, arm) => body.applyForce(vector(scaled(impulse, tune.rate)), vector(arm)),
    twist: (impulse) => body.applyTorque(vector(scaled(impulse, tune.rate))),
  });
  return { body, vehicle, update };
}
