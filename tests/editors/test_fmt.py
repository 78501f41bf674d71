"""`ilk fmt` on files. The layout itself is tested in tests/functions."""

from harness import ServerTest


class Formatting(ServerTest):
    def test_check_names_files_and_changes_none(self) -> None:
        (self.folder / "tests").mkdir()
        for name in ("a.ilk", "tests/b.ILK"):
            (self.folder / name).write_text("atom a\natom  b\n")
        run = self.ilk("fmt", "--check", ".")
        self.assertEqual(run.returncode, 1)
        self.assertEqual([line.split(": ")[0] for line in run.stdout.splitlines()], ["a.ilk:2", "tests/b.ILK:2"])
        self.assertEqual((self.folder / "a.ilk").read_text(), "atom a\natom  b\n")
        self.assertEqual(self.ilk("fmt", ".").returncode, 0)
        self.assertEqual(self.ilk("fmt", "--check", ".").returncode, 0)

    def test_a_mark_and_line_ends_are_kept(self) -> None:
        file = self.folder / "a.ilk"
        file.write_bytes('\ufeff<é>:"😀"+\r\n"b"'.encode())
        self.assertEqual(self.ilk("fmt", file).returncode, 0)
        self.assertEqual(file.read_bytes().decode(), '\ufeff<é>: "😀" +\r\n  "b"\r\n')

    def test_a_broken_file_is_left_alone_and_the_others_are_not(self) -> None:
        (self.folder / "a.ilk").write_text("<f>:  do\n")
        (self.folder / "b.ilk").write_text("atom  b\n")
        run = self.ilk("fmt", "a.ilk", "missing.ilk", "b.ilk")
        self.assertEqual(run.returncode, 1)
        self.assertIn("a.ilk:2:1: error: expected `end`", run.stderr)
        self.assertIn("cannot read missing.ilk", run.stderr)
        self.assertEqual([(self.folder / name).read_text() for name in ("a.ilk", "b.ilk")], ["<f>:  do\n", "atom b\n"])
