"""The device and colour scheme that pages are shown, as CDP's commands."""

from typing import Literal, NamedTuple

from webken.browsing.profile import Json

Device = Literal["phone", "tablet", "desktop"]
SIZES: dict[Device, tuple[int, int]] = {"phone": (390, 844), "tablet": (820, 1180), "desktop": (1280, 720)}
_AGENT = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 {}Safari/537.36"
_AGENTS = {"phone": _AGENT.format("Mobile "), "tablet": _AGENT.format("")}


class Screen(NamedTuple):
    size: tuple[int, int] | None = None
    """None leaves a tab the size of its window."""
    device: Device = "desktop"
    color_scheme: str = ""

    def commands(self, earlier: "Screen") -> dict[str, Json]:
        """What changes a tab from the earlier screen to this one."""
        commands: dict[str, Json] = {}
        is_mobile = self.device != "desktop"
        if self.size:
            metrics = {"width": self.size[0], "height": self.size[1], "deviceScaleFactor": 1, "mobile": is_mobile}
            commands["Emulation.setDeviceMetricsOverride"] = metrics
        elif earlier.size:
            commands["Emulation.clearDeviceMetricsOverride"] = {}
        if self.device != earlier.device:
            commands["Emulation.setTouchEmulationEnabled"] = {"enabled": is_mobile, "maxTouchPoints": 5}
            commands["Emulation.setUserAgentOverride"] = {"userAgent": _AGENTS.get(self.device, "")}
        if self.color_scheme != earlier.color_scheme:
            scheme = {"name": "prefers-color-scheme", "value": self.color_scheme}
            commands["Emulation.setEmulatedMedia"] = {"features": [scheme]}
        return commands
