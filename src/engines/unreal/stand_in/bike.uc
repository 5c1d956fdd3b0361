// What makes a two-wheeler of the car.
defaultproperties
{
    VehicleMass=1.5
    UprightStiffness=400.0
    UprightDamping=60.0
    TurnDamping=10.0
    TransRatio=0.22
    Begin Object Class=SVehicleWheel Name=Front
        SteerType=VST_Steered
        WheelRadius=22.0
    End Object
    Begin Object Class=SVehicleWheel Name=Rear
        WheelRadius=22.0
    End Object
    Wheels=(Front,Rear)
}
