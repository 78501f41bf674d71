"""`ilk lsp` under Neovim's own client, set up by the lines that the manual gives."""

import json
import os
import re
import subprocess
from pathlib import Path

from harness import ILK, PATIENCE, ROOT, ServerTest


class Neovim(ServerTest):
    def test_a_builder_edits_the_template(self) -> None:
        self.assertEqual(self.ilk("new", "cottage").returncode, 0)
        world = self.folder / "cottage/world.ilk"
        world.write_bytes(b"\xef\xbb\xbf" + world.read_bytes().replace(b"\n", b"\r\n"))
        [setup] = re.findall(r"```lua\n(.*?)```", (ROOT / "docs/tools.md").read_text(), re.DOTALL)
        (self.folder / "init.lua").write_text(setup)
        script = Path(__file__).with_name("builder.lua")
        environment = {"PATH": f"{ILK.parent}:{os.environ['PATH']}", "HOME": str(self.folder), "LANG": "C.UTF-8"}
        command = ["nvim", "--headless", "-n", "-u", "init.lua", str(world), "-c", f"luafile {script}", "-c", "qa!"]
        run = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True,
                             timeout=4 * PATIENCE)
        self.assertTrue(run.stdout, run.stderr)
        seen = json.loads(run.stdout)
        self.assertEqual(seen["error"], ["dinner_bel", "unknown name `dinner_bel`; did you mean `dinner_bell`?"])
        self.assertIn("// A kind, and one entity of that kind.", seen["hover"])
        self.assertEqual(seen["definitions"],
                         ["atom ring is action with", "<ring dinner_bell>: do", "<ring b:bell>: do"])
        self.assertIn("description", seen["completions"])
        self.assertNotIn("exit", seen["completions"])
        self.assertTrue(world.read_bytes().decode().endswith(
            '<ring garden>: send(actor, "😀 {gong.name}")\r\n\r\nrename dinner_bell to gong\r\n'))
        self.assertEqual(self.ilk("check", "cottage").returncode, 0)
