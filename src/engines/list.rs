//! The list of engines. It is the one thing here that the folders above may use.

/// Makes `with_engines!(WHICH, then INPUT)`, which calls `then! { [ENGINE "LABEL" NAME PATH; ...] INPUT }`.
macro_rules! engines {
    ($($engine:ident $label:literal in $folder:ident {
        $(spring: $spring:ident,)? $(grip: $grip:ident,)? $(drive: $drive:ident,)? $(component: $component:ident,)?
    })*) => {
        macro_rules! with_engines {
            (all, $then:ident $input:tt) => { $then! { [$($engine $label ENTRY $crate::engines::$folder::ENTRY;)*] $input } };
            (springs, $then:ident $input:tt) => { $then! { [$($($engine $label $spring $crate::engines::$folder::settings::$spring;)?)*] $input } };
            (grips, $then:ident $input:tt) => { $then! { [$($($engine $label $grip $crate::engines::$folder::settings::$grip;)?)*] $input } };
            (drives, $then:ident $input:tt) => { $then! { [$($($engine $label $drive $crate::engines::$folder::settings::$drive;)?)*] $input } };
            (components, $then:ident $input:tt) => { $then! { [$($($engine $label $component $crate::engines::$folder::settings::$component;)?)*] $input } };
        }
        pub(crate) use with_engines;
    };
}

// A line names the types in its folder's `settings` that become kinds of spring, tyre, drivetrain and component.
// Rows are solved in this order, and the native drivetrain must see what a game's tyres have done.
engines! {
    Etqw "ETQW" in etqw { spring: Spring, grip: Grip, drive: Drive, component: EtqwLaw, }
    Unreal "Unreal Engine 2" in unreal { spring: Spring, grip: Grip, drive: Drive, component: UnrealLaw, }
    Cry "CryEngine" in cry { spring: Spring, grip: Grip, drive: Drive, component: CryLaw, }
    Godot "Godot" in godot { spring: Spring, grip: Grip, drive: Drive, }
    Native "Skidpad" in native {}
    Jolt "Jolt" in jolt {}
}
