
/** `Ammo` is the loaded library, and `world` a btDiscreteDynamicsWorld. Step it with `stepSimulation(1 / tune.rate, 0)`. */
export function createVehicle(Ammo, world, position = [0, tune.height, 0]) {
  const vector = (v) => new Ammo.btVector3(...v);
  const shape = new Ammo.btConvexHullShape();
  tune.hull.forEach((point) => shape.addPoint(vector(point), true));
  const start = new Ammo.btTransform();
  start.setIdentity();
  start.setOrigin(vector(position));
  const state = new Ammo.btDefaultMotionState(start);
  const body = new Ammo.btRigidBody(new Ammo.btRigidBodyConstructionInfo(tune.mass, state, shape, vector(tune.inertia)));
  body.setActivationState(4); // Never asleep.
  world.addRigidBody(body);
  const tuning = new Ammo.btVehicleTuning();
  const vehicle = new Ammo.btRaycastVehicle(tuning, body, new Ammo.btDefaultVehicleRaycaster(world));
  vehicle.setCoordinateSystem(0, 1, 2);
  world.addAction(vehicle);
  for (const wheel of tune.wheels) {
    const own = vehicle.addWheel(vector(wheel.mount), vector([0, -1, 0]), vector([-1, 0, 0]), wheel.restLength, wheel.radius, tuning, wheel.steered);
    own.set_m_suspensionStiffness(wheel.stiffness);
    own.set_m_wheelsDampingCompression(wheel.compression);
    own.set_m_wheelsDampingRelaxation(wheel.relaxation);
    own.set_m_maxSuspensionTravelCm(100 * wheel.travel);
    own.set_m_maxSuspensionForce(wheel.maxForce);
    own.set_m_frictionSlip(wheel.friction);
    own.set_m_rollInfluence(ROLL_INFLUENCE);
  }
  // Ammo frees nothing by itself, so these two serve every step.
  const scratch = [vector([0, 0, 0]), vector([0, 0, 0])];
  const lent = (slot, v) => (scratch[slot].setValue(...v), scratch[slot]);
  const update = driver({
    // Bullet moves the body before it runs the wheels.
    turnsFirst: true,
    motion() {
      const q = body.getWorldTransform().getRotation();
      const read = (v) => [v.x(), v.y(), v.z()];
      return { rotation: [...read(q), q.w()], velocity: read(body.getLinearVelocity()), spin: read(body.getAngularVelocity()) };
    },
    length(index) {
      const ray = vehicle.getWheelInfo(index).get_m_raycastInfo();
      return ray.get_m_groundObject() ? ray.get_m_suspensionLength() : null;
    },
    command(index, force, brake, steering) {
      vehicle.applyEngineForce(force, index);
      vehicle.setBrake(brake, index);
      vehicle.setSteeringValue(steering, index);
    },
    push: (impulse, arm) => body.applyImpulse(lent(0, impulse), lent(1, arm)),
    twist: (impulse) => body.applyTorqueImpulse(lent(0, impulse)),
  });
  return { body, vehicle, update };
}
