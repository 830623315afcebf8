"""A viewer's side of the conversation with Python, with no browser."""

import json
from contextlib import closing

import numpy as np

from motes.figure.figure import link_of
from motes.viewer.session import Session


def unpacked(data):
    """A message of `motes.viewer.wire`, with its arrays."""
    end = 4 + int.from_bytes(data[:4], "little")

    def array(fields):
        if "$array" not in fields:
            return fields
        return np.frombuffer(data, fields["$array"], fields["length"], end + fields["at"])

    return json.loads(data[4:end], object_hook=array)


def move(figure, **controls):
    """Do what a browser does when its user changes these controls. Return what it opened on."""
    told = []
    with closing(Session(link_of(figure), lambda data: told.append(unpacked(data)))) as session:
        session.receive({"type": "hello"})
        session.receive({"type": "view", "view": told[0]["view"] | controls})
    assert not [message for message in told if message["type"] == "error"]
    return told[0]


def asked(figure, python):
    """The answer to the Python button, or to the CLI button."""
    told = []
    with closing(Session(link_of(figure), lambda data: told.append(unpacked(data)))) as session:
        session.receive({"type": "code", "python": python})
    return told[0]
