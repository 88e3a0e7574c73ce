"""Topics against known labels, and the sentence model against BERTopic with the same model.

    python -m benchmarks.topic_models [PYTHON_WITH_BERTOPIC] [--patience 6]

On Congress, BERTopic is stopped once it has taken `patience` times as long as polardash.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score

import polardash
from benchmarks.harness import REFERENCE
from polardash.models.multilingual import MULTILINGUAL

DATA = REFERENCE / "data"
_DEBATES = ("4forums-abortion", "4forums-evolution", "createdebate-gay-rights")
_HASHTAGS = (
    "VeteransDay|2020Census|HispanicHeritageMonth|BreastCancerAwarenessMonth|VPDebate|SCOTUS|"
    "LatinaEqualPayDay|IndigenousPeoplesDay|WearAMask|MFGDay20|WorldMentalHealthDay|"
    "NationalComingOutDay|HurricaneDelta"
)
_OURS = (
    "import polardash, sys; polardash.load(sys.argv[1], topic_model='embeddings').table('topics')"
)
# With its defaults, and then told the true number of topics, with its outliers placed.
BERTOPIC = """
import json, sys
from bertopic import BERTopic
from sentence_transformers import SentenceTransformer
texts = json.load(open(sys.argv[1]))
vectors = SentenceTransformer(sys.argv[2]).encode(texts)
model = BERTopic()
found = {"defaults": model.fit_transform(texts, vectors)[0]}
if len(sys.argv) > 3:
    topics = model.reduce_topics(texts, nr_topics=int(sys.argv[3]) + 1).topics_
    found["tuned"] = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=vectors)
print(json.dumps({name: list(map(int, topics)) for name, topics in found.items()}))
"""


def crises() -> pd.DataFrame:
    folder = DATA / "texts" / "crises"
    posts, labels = (pd.read_csv(folder / n, dtype=str) for n in ("posts.csv.gz", "labels.csv"))
    return posts.dropna().drop_duplicates("id").merge(labels.drop_duplicates("id"))


def debates() -> pd.DataFrame:
    """Posts of three debates, labelled by their debate."""
    return pd.concat(
        pd.read_csv(next((DATA / "debates" / name).glob("posts.csv*")), usecols=["author", "text"])
        .dropna()
        .drop_duplicates("text")
        .sample(frac=1, random_state=0)[:1200]
        .assign(label=name)
        for name in _DEBATES
    )


def congress() -> pd.DataFrame:
    posts = polardash.load(DATA / "congress-2020" / "tweets").table("posts", topic_keywords="x")
    return posts[["author", "text"]].dropna().drop_duplicates("text")


def hashtags(posts: pd.DataFrame) -> pd.DataFrame:
    """Posts labelled by a hashtag, with all hashtags taken out."""
    label = posts.text.str.extract(rf"(?i)#({_HASHTAGS})\b")[0].str.lower()
    return posts.assign(label=label, text=posts.text.str.replace(r"#\w+", "", regex=True)).dropna()


def agreement(posts: pd.DataFrame, model: str) -> float:
    """Adjusted mutual information, with “no topic” as one more topic."""
    given = posts[["author", "text"]].assign(id=[f"p{n}" for n in range(len(posts))])
    topic = polardash.load(given).table("posts", topic_model=model).set_index("id").topic
    return adjusted_mutual_info_score(posts.label, topic[given.id].fillna(0))


def bertopic(python: str, texts: pd.Series, *more: str, timeout: float | None = None) -> dict:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "texts.json")).write_text(json.dumps(texts.tolist()))
        command = [python, "-c", BERTOPIC, path, MULTILINGUAL.repository, *more]
        done = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=timeout)
    return json.loads(done.stdout)


def race(python: str, texts: pd.Series, patience: float) -> None:
    """Ours reads the files too; BERTopic is handed the distinct texts."""
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", _OURS, DATA / "congress-2020" / "tweets"], check=True)
    ours, started = time.perf_counter() - started, time.perf_counter()
    try:
        bertopic(python, texts, timeout=patience * ours)
        theirs = f"{(time.perf_counter() - started) / ours:.1f} times as long"
    except subprocess.TimeoutExpired:
        theirs = f"was not done after {patience:g} times as long"
    print(f"Congress with the sentence model: {ours:.0f} s; BERTopic {theirs}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", nargs="?")
    parser.add_argument("--patience", type=float, default=6)
    arguments, texts = parser.parse_args(), congress()
    for name, posts in {
        "crises": crises(),
        "debates": debates(),
        "hashtags": hashtags(texts),
    }.items():
        models = ["nmf", "words", *(["embeddings"] if name == "crises" else [])]
        print(name, *(f"{model} {agreement(posts, model):.3f}" for model in models), flush=True)
    if arguments.python:
        posts = crises()
        # Links, mentions and #s are taken out for it, as polardash does for the model.
        cleaned = posts.text.str.replace(r"https?://\S+|(?:RT )?@\w+:?|#", " ", regex=True)
        for name, topics in bertopic(arguments.python, cleaned, str(posts.label.nunique())).items():
            print(f"crises BERTopic, {name}: {adjusted_mutual_info_score(posts.label, topics):.3f}")
        race(arguments.python, texts.text, arguments.patience)
