"""Write the two wearable files of sample_logs/: three people to train on, and a fourth to label."""

from pathlib import Path

from homeadl.wearable.simulator import simulate

folder = Path(__file__).parents[1] / "sample_logs"
rows = simulate(people=4)
rows[rows["subject"] < 4].to_csv(folder / "wearable_people.csv.xz", index=False)
recording = rows[(rows["subject"] == 4) & (rows["time"] < 36)].drop(columns=["subject", "label"])
recording.to_csv(folder / "wearable_recording.csv", index=False)
