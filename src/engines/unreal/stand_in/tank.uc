// What makes a tank of the car.
defaultproperties
{
    VehicleMass=11.0
    Health=400
    bSpecialTankTurning=True
    WheelPenScale=2.2
    WheelLongFrictionScale=1.4
    WheelLatFrictionScale=2.6
    TorqueCurve=(Points=((OutVal=8.0),(InVal=1600.0,OutVal=5.0),(InVal=2300.0)))
    TransRatio=0.095
    Begin Object Class=SVehicleWheel Name=LeftFront
        SteerType=VST_Steered
        WheelRadius=30.0
    End Object
    Begin Object Class=SVehicleWheel Name=RightFront
        SteerType=VST_Steered
        WheelRadius=30.0
    End Object
    Begin Object Class=SVehicleWheel Name=LeftMiddle
        WheelRadius=30.0
    End Object
    Begin Object Class=SVehicleWheel Name=RightMiddle
        WheelRadius=30.0
    End Object
    Begin Object Class=SVehicleWheel Name=LeftRear
        SteerType=VST_Inverted
        WheelRadius=30.0
    End Object
    Begin Object Class=SVehicleWheel Name=RightRear
        SteerType=VST_Inverted
        WheelRadius=30.0
    End Object
    Wheels=(LeftFront,RightFront,LeftMiddle,RightMiddle,LeftRear,RightRear)
    Begin Object Class=KarmaParamsRBFull Name=KParams0
        KInertiaTensor(0)=1.2
        KInertiaTensor(3)=2.8
        KInertiaTensor(5)=3.2
        bKNonSphericalInertia=True
        KLinearDamping=0.05
        KAngularDamping=0.05
        KMaxAngularSpeed=0.8
        KFriction=0.5
    End Object
    KParams=KParams0
}
