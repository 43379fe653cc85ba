"""Makes the demo's video with POV-Ray and FFmpeg, so that its geometry shares no code with Curbside's.

The camera only turns, so one panorama holds every frame. POV-Ray renders that, and FFmpeg's v360 looks about in it.
"""

import math
import subprocess
from pathlib import Path

import parked_cars
import shot

# Degrees. The panorama's middle is level, and this far to the right of straight up the street.
PANORAMA_MIDDLE, PANORAMA_WIDTH, PANORAMA_HEIGHT = 14, 88, 52
# A camera's tone curve, from linear light `val` to a level: the form of Narkowicz's fit to ACES, and then a gamma.
LIGHT = "(1.25*val/maxval)"
TONE_CURVE = f"maxval*pow({LIGHT}*(2.51*{LIGHT}+0.12)/({LIGHT}*(2.43*{LIGHT}+0.59)+0.14),1/2.2)"


def render_panorama(picture: Path, pixels_per_degree: int) -> None:
    """Takes some minutes. Its scratch files go beside the picture."""
    facts = {
        "Latitude": shot.LATITUDE,
        "Longitude": shot.LONGITUDE,
        "StreetHeading": shot.STREET_HEADING,
        **dict(zip(("Year", "Month", "Day", "Hour", "Minute"), shot.START.timetuple(), strict=False)),
        "CameraX": shot.CAMERA_ACROSS,
        "CameraHeight": shot.CAMERA_HEIGHT,
        "BayX": shot.BAY_ACROSS,
        "BayZ": shot.BAY_ALONG,
        "PanoramaMiddle": PANORAMA_MIDDLE,
        "PanoramaWidth": PANORAMA_WIDTH,
        "PanoramaHeight": PANORAMA_HEIGHT,
    }
    (picture.parent / "shot.inc").write_text("".join(f"#declare {name} = {value};\n" for name, value in facts.items()))
    (picture.parent / "car_meshes.inc").write_text("".join(map(parked_cars.declaration, ("sedan", "van", "coupe"))))
    scripts = Path(__file__).resolve().parent
    size = [f"+W{PANORAMA_WIDTH * pixels_per_degree}", f"+H{PANORAMA_HEIGHT * pixels_per_degree}"]
    files = [f"+I{scripts / 'street.pov'}", f"+L{scripts}", f"+O{picture.name}"]
    subprocess.run(
        ["povray", "-D", "+FN16", "File_Gamma=1", "+A0.25", "+R2", "-J", *size, *files], cwd=picture.parent, check=True
    )


def film(panorama: Path, video: Path) -> None:
    def turn(frame: int) -> str:
        heading, pitch, roll = shot.camera(frame / shot.FRAME_RATE * shot.RATE)
        yaw = heading - shot.STREET_HEADING - PANORAMA_MIDDLE
        when = max(frame - 0.5, 0) / shot.FRAME_RATE
        return f"{when:.4f} v360 yaw {yaw:.4f}, v360 pitch {pitch:.4f}, v360 roll {roll:.4f};\n"

    (panorama.parent / "turns.txt").write_text("".join(turn(frame) for frame in range(shot.FRAMES)))
    half_height = math.tan(math.radians(shot.FIELD_OF_VIEW / 2)) * shot.HEIGHT / shot.WIDTH
    filters = [
        "lutrgb=" + ":".join(f"{channel}='{TONE_CURVE}'" for channel in "rgb"),
        "format=gbrp",
        f"loop={shot.FRAMES - 1}:1",
        "sendcmd=f=turns.txt",
        f"v360=equirect:flat:cubic:ih_fov={PANORAMA_WIDTH}:iv_fov={PANORAMA_HEIGHT}:w={shot.WIDTH}:h={shot.HEIGHT}"
        f":h_fov={shot.FIELD_OF_VIEW}:v_fov={2 * math.degrees(math.atan(half_height))}:reset_rot=1",
        "scale=out_color_matrix=bt709,format=yuv420p,setsar=1",
    ]
    source = ["-framerate", str(shot.FRAME_RATE), "-i", panorama.name]
    encoder = ["-c:v", "libx264", "-preset", "slow", "-crf", "25", "-g", "90", "-movflags", "+faststart"]
    tags = ["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"]
    tags += ["-metadata", f"creation_time={shot.START.isoformat()}"]
    command = ["ffmpeg", "-v", "error", "-nostdin", "-y", *source, "-vf", ",".join(filters), *encoder, *tags]
    subprocess.run([*command, str(video)], cwd=panorama.parent, check=True)
