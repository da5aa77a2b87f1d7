"""Every sentence that we say to a person, by its code, in English and in Chinese. `voice.py` explains the notation."""

from echo_daemon.render.catalogue import answers, installing, meaning, problems, reports

PHRASES: dict[str, tuple[str, str]] = (
    answers.PHRASES | installing.PHRASES | meaning.PHRASES | problems.PHRASES | reports.PHRASES
)
