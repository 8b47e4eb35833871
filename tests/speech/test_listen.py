import io
import socket

import av
import numpy as np
import pytest

from rosa_core import RosaError, Settings
from rosa_core.speech.listen import Listener
from rosa_core.speech.recording import RATE, open_recording, rises_and_falls
from rosa_core.speech.speak import Speaker

HISS = np.random.default_rng(0).normal(0, 0.1, 3 * RATE)
TONE = 0.3 * np.sin(np.arange(3 * RATE) * 2 * np.pi * 880 / RATE)


def encoded(samples, container="wav", codec="pcm_s16le"):
    file = io.BytesIO()
    with av.open(file, "w", container) as output:
        stream = output.add_stream(codec, 48_000, layout="stereo")
        frame = av.AudioFrame.from_ndarray(np.asarray(samples, np.float32)[None], "flt", "mono")
        frame.sample_rate = RATE
        output.mux([*stream.encode(frame), *stream.encode()])
    return file.getvalue()


def spoken(text, language="en"):
    return open_recording(Speaker().speak(text, language))


@pytest.fixture(scope="module")
def listener():
    return Listener(Settings().speech_model)


@pytest.mark.parametrize("kind", [("webm", "libopus"), ("mp4", "aac"), ("ogg", "libopus"), ("flac", "flac")])
def test_hears_what_browsers_record(listener, kind):
    assert "what color is this" in listener.hear(encoded(spoken("What color is this shirt?"), *kind)).lower()


def test_hears_spanish(listener):
    assert "cuál es la fecha" in listener.hear(Speaker().speak("¿Cuál es la fecha de hoy?", "es"), "es").lower()


def test_hears_a_human_voice(listener, shared):
    heard = listener.hear(shared / "media/speech.flac").lower().replace(",", "")
    assert "ask not what your country can do for you" in heard


def test_hears_a_quiet_voice_in_noise(listener):
    voice = np.pad(spoken("What color is this shirt?"), RATE)[: len(HISS)]
    assert "what color" in listener.hear(encoded(0.05 * (voice + 0.1 * HISS[: len(voice)]))).lower()


def test_hears_past_thirty_seconds(listener):
    pause = np.zeros(29 * RATE)
    heard = listener.hear(
        encoded(np.concatenate([spoken("Hello, I have a question."), pause, spoken("What is this?")]))
    )
    assert "question" in heard
    assert "what is this" in heard.lower()


@pytest.mark.parametrize(
    "sound",
    [0 * HISS, HISS, HISS / 300, np.cumsum(HISS) / 100, TONE, HISS[:500], np.pad(HISS, (RATE, 0))],
    ids=["zeros", "hiss", "faint hiss", "rumble", "tone", "an instant", "a slow microphone"],
)
def test_level_sound_is_silence_without_a_model(sound):
    with pytest.raises(RosaError, match="did not hear a question"):
        Listener("no model is needed").hear(encoded(sound, "webm", "libopus"))


@pytest.mark.parametrize("sound", [TONE, HISS], ids=["beep", "rustle"])
def test_a_burst_that_is_not_speech_is_silence(listener, sound):
    burst = sound * (np.arange(len(sound)) // 4000 == 2) + HISS / 100
    assert rises_and_falls(burst)
    with pytest.raises(RosaError, match="did not hear a question"):
        listener.hear(encoded(burst))


def test_a_small_file_of_long_sound_is_refused():
    with pytest.raises(RosaError, match="limit is 60 seconds"):
        open_recording(encoded(np.zeros(62 * RATE), "flac", "flac"))


@pytest.mark.parametrize(
    ("source", "key"),
    [(b"", "unreadable"), (b"some words", "unreadable"), (bytes(25_000_001), "too_large"), ("no/such.wav", "missing")],
    ids=["empty", "text", "large", "missing"],
)
def test_bad_files_get_one_sentence(source, key):
    with pytest.raises(RosaError) as caught:
        open_recording(source)
    assert caught.value.key == f"speech.{key}"


def test_a_playlist_opens_no_other_file_or_address(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.wav").write_bytes(encoded(TONE))
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/other.aac"
        playlists = {
            "list.ffconcat": "ffconcat version 1.0\nfile other.wav\n",
            "list.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n{address}\n#EXT-X-ENDLIST\n",
        }
        for name, text in playlists.items():
            (tmp_path / name).write_text(text)
            with pytest.raises(RosaError, match="could not play"):
                open_recording(name)
        with pytest.raises(RosaError, match="could not open"):
            open_recording(address)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_missing_model_is_one_sentence(tmp_path):
    with pytest.raises(RosaError, match="could not load the speech model"):
        Listener(str(tmp_path)).warm_up()
