"""The dimensions of each built-in car but the kart, in metres. z = 0 is halfway along it."""

from dataclasses import dataclass, replace

Colour = tuple[int, int, int]  # sRGB
Profile = tuple[tuple[float, float], ...]  # (z, y)


@dataclass(frozen=True)
class Style:
    paint: Colour
    length: float
    width: float
    floor: float  # the height of the underside
    axles: tuple[float, float]  # z, front and rear
    wheel_radius: float
    spokes: int
    deck: Profile  # the top of the lower body: bonnet, waist and boot
    roof: Profile
    windscreen: tuple[float, float]  # z of its foot and its top
    rear_window: tuple[float, float]
    side_glass: tuple[float, float]  # z of the pillar between the windows, and of the last one's rear end
    doors: tuple[float, ...]  # z of the seams, from the front
    plate: str = "CV 417 LN"
    waist: Profile = ((2.3, 0.975), (1.4, 1), (0, 0.995), (-1.3, 1), (-2.3, 0.96))  # (z, share of the width)
    hollow: Profile = ((1, 0), (-1, 0))  # (z, how far the deck dips between the wings)
    cabin_share: float = 1  # of the usual width for such a body
    mirror_reach: float = 0.1  # beyond the body's width, on each side
    tyre_width: float = 0.225
    rim_share: float = 0.72  # of the wheel's radius
    boxy: bool = False  # upright sides and a flat back
    racing: bool = False
    taxi: bool = False
    metallic: bool = False  # of the paint

    @property
    def arch_radius(self) -> float:
        return self.wheel_radius + (0.02 if self.racing else 0.048)

    @property
    def cabin_width(self) -> float:
        return self.width * self.cabin_share


SEDAN = Style(
    paint=(26, 68, 138),
    length=4.6,
    width=1.82,
    floor=0.19,
    axles=(1.42, -1.32),
    wheel_radius=0.335,
    spokes=5,
    deck=((2.3, 0.735), (1.9, 0.835), (1.42, 0.905), (0.8, 0.945), (-0.4, 0.975), (-1.6, 1.015), (-2.3, 0.995)),
    roof=((1.2, 1.32), (0.4, 1.42), (-0.3, 1.45), (-1.1, 1.415), (-1.9, 1.31)),
    windscreen=(1.17, 0.36),
    rear_window=(-1.84, -1.06),
    side_glass=(-0.22, -1.3),
    doors=(0.88, -0.22, -1.14),
    metallic=True,
)

TAXI = replace(SEDAN, paint=(228, 172, 22), taxi=True, metallic=False, plate="LV 174 CN")

COUPE = Style(
    paint=(176, 20, 28),
    length=4.4,
    width=1.86,
    floor=0.15,
    axles=(1.3, -1.28),
    wheel_radius=0.34,
    spokes=5,
    deck=((2.2, 0.63), (1.8, 0.775), (1.3, 0.865), (0.5, 0.885), (-0.4, 0.9), (-1.3, 0.955), (-2.2, 0.93)),
    roof=((0.9, 1.21), (0.2, 1.28), (-0.35, 1.3), (-1.0, 1.265), (-1.8, 1.15)),
    windscreen=(0.92, 0.14),
    rear_window=(-1.84, -0.92),
    side_glass=(-0.6, -1.17),
    doors=(0.68, -0.6),
    waist=((2.2, 0.97), (1.3, 1), (0, 0.975), (-1.3, 1), (-2.2, 0.96)),
    hollow=((2.2, 0), (1.5, 0.035), (0.8, 0.01), (0, 0), (-1, 0)),
    plate="NC 741 VL",
    cabin_share=0.97,
    metallic=True,
    rim_share=0.76,
)

VAN = Style(
    paint=(222, 224, 226),
    length=5.0,
    width=1.92,
    floor=0.22,
    axles=(1.6, -1.5),
    wheel_radius=0.35,
    spokes=6,
    deck=((2.5, 0.93), (2.1, 1.06), (1.6, 1.15), (0.6, 1.18), (-2.5, 1.2)),
    roof=((1.1, 1.89), (0.2, 1.97), (-2.5, 1.98)),
    windscreen=(1.86, 1.06),
    rear_window=(-2.455, -2.36),
    side_glass=(0.2, 0.2),
    doors=(1.16, 0.14, -1.04),
    waist=((2.5, 0.985), (1.6, 1), (0, 1), (-2.5, 1)),
    plate="VN 147 LC",
    mirror_reach=0.12,
    rim_share=0.64,
    boxy=True,
)

GT = Style(
    paint=(232, 104, 18),
    length=4.6,
    width=2.0,
    floor=0.09,
    axles=(1.32, -1.36),
    wheel_radius=0.34,
    spokes=5,
    deck=((2.3, 0.53), (1.9, 0.72), (1.32, 0.83), (0.5, 0.81), (-0.3, 0.82), (-1.36, 0.9), (-2.3, 0.86)),
    roof=((0.9, 1.1), (0.2, 1.175), (-0.3, 1.19), (-0.95, 1.15), (-1.9, 1.02)),
    windscreen=(1.0, 0.2),
    rear_window=(-1.9, -0.85),
    side_glass=(-0.52, -1.0),
    doors=(0.66, -0.44),
    waist=((2.3, 0.99), (1.32, 1), (0.1, 0.955), (-1.36, 1), (-2.3, 0.98)),
    hollow=((2.3, 0.02), (1.5, 0.11), (0.8, 0.05), (0, 0.02), (-1.4, 0.05), (-2.3, 0.02)),
    cabin_share=0.88,
    mirror_reach=0.04,
    tyre_width=0.3,
    rim_share=0.76,
    racing=True,
)

STYLES = {"sedan": SEDAN, "taxi": TAXI, "van": VAN, "coupe": COUPE, "gt": GT}
