"""The notation and the placement of docs/tuning.md, with nothing taken from the Swift code.

Flat vectors are complex numbers, north + i east, so that the phase is the bearing.
"""

from cmath import phase, rect
from math import asin, atan2, cos, degrees, radians, sin, sqrt

from numpy import array, clip, cross, ptp
from numpy.linalg import norm

E2, R = 0.00669437999014, 6371008.8


def ecef(place):
    lat, lon = place
    n = 6378137 / sqrt(1 - E2 * sin(lat) ** 2)
    return n * array([cos(lat) * cos(lon), cos(lat) * sin(lon), (1 - E2) * sin(lat)])


def offset(a, b):
    (lat, lon), c = a, ecef(b) - ecef(a)
    east, north = c @ [-sin(lon), cos(lon), 0], c @ [-sin(lat) * cos(lon), -sin(lat) * sin(lon), cos(lat)]
    return rect(2 * R * asin(norm(c) / (2 * R)), atan2(east, north))


def place_of(row):
    return radians(row["latitude"]), radians(row["longitude"])


def placement(tuning, rider, driver):
    keys, car, f = tuning["settings"], tuning["cars"][tuning["test"]["car"]], 1080 * tuning["focal_length"]
    v = offset(place_of(rider), place_of(driver))
    h = radians(driver.get("heading", degrees(phase(v)) + 135))
    y, p = -keys["camera.height"], 0
    if keys["placement.ground"] == "logged" and "altitude" in rider and "altitude" in driver:
        y = driver["altitude"] - rider["altitude"] - abs(v) ** 2 / (2 * R)
        p = radians(driver["slope"]) if "heading" in driver else 0
    g, right = array([v.imag, y, -v.real]), array([cos(phase(v)), 0, sin(phase(v))])
    forward, left = array([sin(h) * cos(p), sin(p), -cos(h) * cos(p)]), array([-cos(h), 0, -sin(h)])
    axes = array([left, cross(forward, left), forward])

    s, length = 1, car["length"]
    if keys.get("scale.measure") == "seen":
        length = max(ptp(array(car["outline"]) @ axes @ along) for along in (right, cross(right, g / norm(g))))
    if keys["scale.rule"] == "distance":
        s = clip(keys["scale.reference"] / abs(v), keys["scale.min"], keys["scale.max"])
    elif keys["scale.rule"] == "legible":
        s = max(1, keys["scale.pixels"] * norm(g) / (f * length))

    def matrix(columns, origin):
        return [number for column in columns for number in (*column, 0)] + [*origin, 1]

    result = {"distance": abs(v), "bearing": degrees(phase(v)) % 360, "scale": s, "car": matrix(s * axes, g)}
    if keys["arrow.show"]:
        tip = g + [0, s * (car["height"] + keys["arrow.height"]), 0]
        size, back = keys["arrow.size"] * clip(0.7 * f * s / norm(tip), 42, 84) * norm(tip) / f, -tip / norm(tip)
        result["arrow"] = matrix(size * array([right, cross(back, right), back]), tip)
    return result
