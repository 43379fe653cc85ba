"""The motion of docs/tuning.md, with nothing taken from the Swift code.

`ported_tracker.py TUNING` runs the file's test vectors. It prints the number of results with a car, the worst error of
the placement alone, and the worst error of the whole port.
"""

import json
import sys
from cmath import phase, rect
from copy import copy
from math import cos, degrees, exp, pi, radians, remainder, sin, sqrt

from numpy import array, clip, sinc
from ported_placement import E2, offset, place_of, placement


def moved(place, v):
    lat, lon = place
    w = 1 - E2 * sin(lat) ** 2
    n = 6378137 / sqrt(w)
    return lat + v.real / (n * (1 - E2) / w), lon + v.imag / (n * cos(lat))


def short(angle):
    return remainder(angle, 2 * pi)


def since(later, earlier):
    return round(later - earlier, 6)


def variance(fix):
    return max(fix["accuracy"] / 3, 0.05) ** 2 if "accuracy" in fix else 1.5**2


class Estimate:
    def __init__(self, fix, place):
        self.time, self.x, self.v, self.omega, self.course = fix["time"], place, 0j, 0, None
        self.pxx, self.pxv, self.pvv = variance(fix), 0, 900
        self.weigh_velocity(fix, 0)

    def travel(self, t):
        return self.v * rect(t * sinc(self.omega * t / 2 / pi), self.omega * t / 2)

    def advance(self, time):
        t, self.time = since(time, self.time), time
        self.x, self.v = moved(self.x, self.travel(t)), self.v * rect(1, self.omega * t)
        self.pxx += 2 * t * self.pxv + t**2 * self.pvv + 2 * t**3
        self.pxv += t * self.pvv + 3 * t**2
        self.pvv += 6 * t
        return t

    def update(self, fix, place):
        t = self.advance(fix["time"])
        m, a, b = offset(self.x, place), self.pxx / (self.pxx + variance(fix)), self.pxv / (self.pxx + variance(fix))
        self.x, self.v = moved(self.x, a * m), self.v + b * m
        self.pvv, self.pxv, self.pxx = self.pvv - b * self.pxv, self.pxv * (1 - a), self.pxx * (1 - a)
        self.weigh_velocity(fix, t)

    def weigh_velocity(self, fix, t):
        speed, course = fix.get("speed"), radians(fix["course"]) if "course" in fix else None
        previous, omega, self.course, self.omega = self.course, self.omega, None, 0
        if speed is None or speed > 1000 or (course is None and speed >= 0.5):
            return
        m = (0 if course is None else rect(speed, course)) - self.v
        a, b = self.pxv / (self.pvv + 0.09), self.pvv / (self.pvv + 0.09)
        self.x, self.v = moved(self.x, a * m), self.v + b * m
        self.pxx, self.pxv, self.pvv = self.pxx - a * self.pxv, self.pxv * (1 - b), self.pvv * (1 - b)
        if speed > 2:
            self.course = course
            if previous is not None:
                limit = min(8 / speed, 0.8)
                self.omega = omega + (clip(short(course - previous) / t, -limit, limit) - omega) * (1 - exp(-t / 0.4))


class Leg:
    def __init__(self, start, target, estimate, interval, keys, last):
        self.start, self.target, self.estimate = start, target, copy(estimate)
        self.is_live, self.reach = keys["placement.motion"] == "live", clip(2 * interval, 1.5, 4)
        self.glide = clip(interval, 0.25, 1) if self.is_live else keys.get("placement.tween", interval)
        self.blend = min(interval, 1) if self.is_live else self.glide

        def miss(t):
            return offset(target["place"], last.shown(t)["place"]) - self.lead(t) if last else 0

        self.before, self.offset = last.shown(start) if last else {}, miss(start)
        self.drift = (miss(start + 0.01) - self.offset) / 0.01 if self.is_live else 0

    def coast(self, time):
        age = since(time, min(self.estimate.time, self.start))
        braked = clip(age - self.reach, 0, 2)
        return min(age, self.reach) + braked - braked**2 / 4 if self.is_live else 0

    def lead(self, time):
        return self.estimate.travel(self.coast(time)) if self.target["speed"] else 0

    def shown(self, time):
        def ease(u):
            return u * u * (3 - 2 * u) if self.is_live else u

        u, w = (min(since(time, self.start) / span, 1) if span else 1 for span in (self.glide, self.blend))
        step = self.lead(time) + self.offset * (1 - ease(u)) + self.drift * self.glide * u * (1 - u) ** 2
        shown = {"place": moved(self.target["place"], complex(step))}
        for key in {"heading", "altitude", "slope"} & self.target.keys():
            new = self.target[key] + (self.estimate.omega * self.coast(time) if key == "heading" else 0)
            old = self.before.get(key, new)
            shown[key] = old + (short(new - old) if key == "heading" else new - old) * ease(w)
        return shown


class Track:
    def __init__(self, keys, is_fixed):
        self.keys, self.is_fixed, self.interval, self.jumped, self.used_heading = keys, is_fixed, 1, False, False
        self.leg = self.time = self.reported = self.reported_at = self.kept = self.heading = None

    def is_lost(self, time):
        return self.leg is not None and not self.is_fixed and since(time, self.leg.start) > self.keys["filter.gap"]

    def add(self, fix):
        keys, time, place = self.keys, fix["time"], place_of(fix)
        if abs(since(fix["arrival"], time)) > keys["filter.age"] or (self.leg and time <= self.time):
            return
        if not 0 <= fix.get("accuracy", 0) <= keys["filter.accuracy"]:
            return
        restarts = self.leg is None or self.is_lost(fix["arrival"])
        held = not restarts and place == self.reported and since(time, self.reported_at) < 2.2
        held = held and (fix["speed"] > 0.7 if "speed" in fix else since(time, self.time) < 0.5)
        if not (restarts or held or self.is_fixed):
            ahead = copy(self.estimate)
            ahead.advance(time)
            restarts = abs(offset(ahead.x, place)) >= 30 + 8 * sqrt(ahead.pxx + variance(fix))
            if restarts and not self.jumped:
                self.jumped = True
                return
        if not restarts:
            self.interval += (since(time, self.time) - self.interval) * 0.3
        if place != self.reported:
            self.reported, self.reported_at = place, time
        self.time, self.jumped, fix = time, False, dict(fix)

        if self.is_fixed:
            place, fix["speed"] = self.kept or place, 0
        elif self.kept and abs(offset(self.kept, place)) < keys["filter.distance"]:
            place = self.kept
            fix.pop("speed", None)
        self.kept = place
        if restarts:
            self.estimate, self.waypoint, self.leg = Estimate(fix, place), None, None
        elif not held:
            self.estimate.update(fix, place)
        self.leg = Leg(fix["arrival"], self.target(fix, place), self.estimate, self.interval, keys, self.leg)

    def target(self, fix, place):
        x, v, old = self.estimate.x, self.estimate.v, self.leg.target if self.leg else {"slope": 0}
        new = dict(old, place=x if self.keys["placement.motion"] == "live" else place, speed=abs(v) * (abs(v) > 0.7))
        way = offset(self.waypoint or x, x)
        if "course" in fix and fix.get("speed", abs(v)) > 0.7:
            new["course"], self.waypoint = radians(fix["course"]), x
        elif abs(v) > 3 or abs(way) > 5:
            new["course"], self.waypoint = phase(v if abs(v) > 3 else way), x
        self.waypoint = self.waypoint or x

        if "heading" in fix:
            heading = radians(fix["heading"])
            if self.heading is None or abs(short(heading - self.heading)) >= radians(self.keys["filter.heading"]):
                self.heading = heading
        self.used_heading = "heading" in fix and (self.used_heading or self.heading != 0)
        if self.used_heading or "course" in new:
            new["heading"] = self.heading if self.used_heading else new["course"]

        if "altitude" in fix:
            new["altitude"] = fix["altitude"]
        if new["speed"] > 2 and "altitude" in old and (d := abs(offset(old["place"], new["place"]))) > 0:
            new["slope"] += (clip((new["altitude"] - old["altitude"]) / d, -1, 1) - new["slope"]) * d / (d + 40)
        return new

    def row(self, time):
        shown = self.leg.shown(time)
        shown["latitude"], shown["longitude"] = shown.pop("place")
        return {key: value if key == "altitude" else degrees(value) for key, value in shown.items()}


def error(result, expected):
    assert result.keys() == expected.keys() - {"time", "status", "rider", "driver"}
    turned = abs(remainder(result.pop("bearing") - expected["bearing"], 360))
    return max(radians(turned) * expected["distance"], *(abs(array(result[k]) - expected[k]).max() for k in result))


with open(sys.argv[1]) as file:
    tuning = json.load(file)
settings, fixes = tuning["settings"], tuning["test"]["fixes"]
rider, driver = Track(settings, settings["rider.fixed"]), Track(settings, False)
errors = []
for expected in tuning["test"]["expected"]:
    now = expected["time"]
    while fixes and fixes[0]["arrival"] <= now:
        (rider if fixes[0]["from"] == "rider" else driver).add(fixes.pop(0))
    reasons = {
        "waiting for rider": rider.leg is None,
        "signal lost": rider.is_lost(now) or driver.is_lost(now),
        "waiting for driver": driver.leg is None,
        "tracking": True,
    }
    assert next(status for status in reasons if reasons[status]) == expected["status"], expected
    if expected["status"] == "tracking":
        shown = [(expected["rider"], expected["driver"]), (rider.row(now), driver.row(now))]
        errors.append([error(placement(tuning, *pair), expected) for pair in shown])
print(len(errors), *array(errors).max(axis=0))
