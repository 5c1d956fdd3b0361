
/** `RAPIER` is the initialised module, and `world` its World, whose `timestep` must be `1 / tune.rate`. */
export function createVehicle(RAPIER, world, position = [0, tune.height, 0]) {
  const vector = ([x, y, z]) => ({ x, y, z });
  const upright = { x: 0, y: 0, z: 0, w: 1 };
  const description = RAPIER.RigidBodyDesc.dynamic().setTranslation(...position).setCanSleep(false);
  const body = world.createRigidBody(description);
  const hull = RAPIER.ColliderDesc.convexHull(new Float32Array(tune.hull.flat()));
  const collider = world.createCollider(hull.setMassProperties(tune.mass, vector([0, 0, 0]), vector(tune.inertia), upright), body);
  const vehicle = world.createVehicleController(body);
  vehicle.indexUpAxis = 1;
  vehicle.setIndexForwardAxis = 2;
  tune.wheels.forEach((wheel, index) => {
    vehicle.addWheel(vector(wheel.mount), vector([0, -1, 0]), vector([-1, 0, 0]), wheel.restLength, wheel.radius);
    vehicle.setWheelSuspensionStiffness(index, wheel.stiffness);
    vehicle.setWheelSuspensionCompression(index, wheel.compression);
    vehicle.setWheelSuspensionRelaxation(index, wheel.relaxation);
    vehicle.setWheelMaxSuspensionTravel(index, wheel.travel);
    vehicle.setWheelMaxSuspensionForce(index, wheel.maxForce);
    vehicle.setWheelFrictionSlip(index, wheel.friction);
    vehicle.setWheelSideFrictionStiffness(index, 1 - wheel.yielding);
  });
  const update = driver({
    yieldsItself: true,
    runWheels: () => vehicle.updateVehicle(1 / tune.rate, undefined, undefined, (other) => other.handle !== collider.handle),
    motion() {
      const [q, v, w] = [body.rotation(), body.linvel(), body.angvel()];
      return { rotation: [q.x, q.y, q.z, q.w], velocity: [v.x, v.y, v.z], spin: [w.x, w.y, w.z] };
    },
    length: (index) => (vehicle.wheelIsInContact(index) ? vehicle.wheelSuspensionLength(index) : null),
    command(index, force, brake, steering) {
      vehicle.setWheelEngineForce(index, force);
      vehicle.setWheelBrake(index, brake);
      vehicle.setWheelSteering(index, steering);
    },
    push(impulse, arm) {
      body.applyImpulse(vector(impulse), true);
      body.applyTorqueImpulse(vector(cross(arm, impulse)), true);
    },
    twist: (impulse) => body.applyTorqueImpulse(vector(impulse), true),
  });
  return { body, vehicle, update };
}
