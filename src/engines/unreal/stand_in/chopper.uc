// What makes a chopper of the craft.
defaultproperties
{
    PitchTorqueFactor=150.0
    PitchTorqueMax=30.0
    PitchDamping=25.0
    RollTorqueTurnFactor=400.0
    RollTorqueStrafeFactor=40.0
    RollTorqueMax=40.0
    RollDamping=25.0
    Begin Object Class=KarmaParamsRBFull Name=KParams0
        KInertiaTensor(0)=1.5
        KInertiaTensor(3)=3.0
        KInertiaTensor(5)=4.0
        bKNonSphericalInertia=True
        bKStayUpright=True
        bKAllowRotate=True
        KActorGravScale=0.0
        KMaxSpeed=1800.0
        KFriction=0.5
    End Object
    KParams=KParams0
}
