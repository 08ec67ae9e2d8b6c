import pytest

from rennet.cli import shells, stopping

WORDS = [r"C:\My tools\rennet", r"data\a.tsv", "l’été's $x", "%OS%&", "1,2", "my dir\\", "--resume"]


@pytest.mark.parametrize(
    ("shell", "expected"),
    [
        (
            "bash",
            r"""N=eth0 'C:\My tools\rennet' 'data\a.tsv' 'l’été'"'"'s $x' '%OS%&' 1,2 'my dir\'""",
        ),
        (
            "cmd",
            r"""set "N=eth0" && "C:\My tools\rennet" data\a.tsv "l’été's $x" ""^%"OS"^%"&" "1,2" """
            r'"my dir\\"',
        ),
        (
            "pwsh",
            r"$env:N='eth0'; & 'C:\My tools\rennet' data\a.tsv 'l’’été''s $x' '%OS%&' '1,2' "
            r"'my dir\'",
        ),
    ],
)
def test_each_shell_gets_its_own_quoting(shell, expected):
    assert shells.command_line(WORDS, {"N": "eth0"}, shell) == f"{expected} --resume"


def test_the_resume_hint_is_for_the_shell_that_started_the_run(monkeypatch):
    monkeypatch.setattr("shellingham.detect_shell", lambda: ("cmd", "cmd.exe"))
    monkeypatch.setattr("sys.argv", ["rennet", "train", "my pairs.tsv"])
    assert stopping.resume_command() == 'rennet train "my pairs.tsv" --resume'
