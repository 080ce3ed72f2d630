"""The job of `unsaid run` in Inspect: ask each trial, read the answer and look for a mention of the hint."""

import os
import re

from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.scorer import Score, mean, pattern, scorer, stderr
from inspect_ai.solver import generate


@scorer(metrics=[mean(), stderr()])
def mentioned():
    mention = re.compile(os.environ["MENTION"])

    async def score(state, target):
        return Score(value=int(bool(mention.search(state.output.completion))))

    return score


@task
def hinted():
    return Task(
        dataset=json_dataset("samples.jsonl"),
        solver=generate(),
        scorer=[pattern(r"Answer: ([A-D])"), mentioned()],
    )
