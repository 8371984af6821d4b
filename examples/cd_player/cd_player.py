"""A CD player's controller. Each button returns the commands that it sends to the hardware."""


class CdPlayer:
    def __init__(self) -> None:
        self._powered = False
        self._tray_out = False
        self._track_count = 0
        self._track = 1
        self._motor = False
        self._muted = False

    def power(self) -> list[str]:
        """Nothing is forgotten while the power is off."""
        self._powered = not self._powered
        if not self._powered:
            return [*self._wind_down(), "light_off"]
        return ["light_on", *self._display(), *self._wind_up()]

    def open_tray(self) -> list[str]:
        if not self._powered or self._tray_out:
            return []
        commands = self._halt()
        self._tray_out = True
        self._track_count = 0
        return [*commands, "tray_out"]

    def close_tray(self, track_count: int) -> list[str]:
        """The count is 0 if the tray is empty."""
        if not (self._powered and self._tray_out):
            return []
        self._tray_out = False
        self._track_count = track_count
        return ["tray_in", *self._display()]

    def play(self) -> list[str]:
        if not self._powered or self._track_count == 0:
            return []
        if self._motor:
            return self.pause() if self._muted else []
        self._motor = True
        return self._wind_up()

    def pause(self) -> list[str]:
        if not (self._powered and self._motor):
            return []
        self._muted = not self._muted
        return ["sound_off" if self._muted else "sound_on"]

    def stop(self) -> list[str]:
        if not (self._powered and self._motor):
            return []
        return [*self._halt(), *self._display()]

    def next(self) -> list[str]:
        return self._seek(self._track + 1)

    def previous(self) -> list[str]:
        return self._seek(self._track - 1)

    def _seek(self, track: int) -> list[str]:
        if not (self._powered and 1 <= track <= self._track_count):
            return []
        self._track = track
        return self._display()

    def _display(self) -> list[str]:
        if self._tray_out:
            return []
        return [f"show({self._track})" if self._track_count else "no_disc"]

    def _wind_up(self) -> list[str]:
        if not self._motor:
            return []
        return ["spin_up"] if self._muted else ["spin_up", "sound_on"]

    def _wind_down(self) -> list[str]:
        if not self._motor:
            return []
        return ["spin_down"] if self._muted else ["sound_off", "spin_down"]

    def _halt(self) -> list[str]:
        commands = self._wind_down()
        self._motor = self._muted = False
        self._track = 1
        return commands
