"""Simulated people with a sensor at the waist, to try the commands on. Real people are harder."""

import numpy as np
import pandas as pd
from scipy.spatial.transform import Rotation

from homeadl.wearable.channels import axes_of

_ACTIVITIES = {  # degrees of backward lean, steps a second, bounce in g, sway in radians a second
    "sit": (30, 0.3, 0.0, 0.005),
    "stand": (0, 0.4, 0.0, 0.03),
    "walk": (0, 1.8, 0.3, 0.5),
    "run": (-8, 2.7, 0.8, 1.2),
}


def simulate(people: int, bouts: int = 8, bout_s: float = 12, rate: float = 20) -> pd.DataFrame:
    """Rows of subject, time, label and six channels. Each person wears the sensor differently."""
    random = np.random.default_rng(0)
    time = np.arange(round(bout_s * rate)) / rate
    parts = []
    for person in range(1, people + 1):
        worn = Rotation.from_rotvec(random.normal(scale=6, size=3), degrees=True)
        pace = random.uniform(0.9, 1.1)
        for bout, name in enumerate(random.permutation(np.resize(list(_ACTIVITIES), bouts))):
            lean, steps, bounce, sway = _ACTIVITIES[name]
            phase = 2 * np.pi * pace * steps * time + random.uniform(0, 2 * np.pi)
            up = np.sin(phase) + 0.3 * np.sin(2 * phase + 1)
            swing = np.column_stack([up, 0.4 * np.sin(phase / 2), 0.5 * np.cos(phase)])
            sensor = worn * Rotation.from_euler("y", lean, degrees=True)
            acc, gyro = (
                sensor.apply([1, 0, 0] + bounce * swing),
                sensor.apply(sway * swing[:, ::-1]),
            )
            values = np.hstack([acc, gyro]) + random.normal(scale=0.005, size=(len(time), 6))
            about = {"subject": person, "time": time + bout * len(time) / rate, "label": name}
            channels = dict(zip(axes_of("acc", "gyro"), values.T, strict=True))
            parts.append(pd.DataFrame(about | channels))
    return pd.concat(parts, ignore_index=True).round(3)
