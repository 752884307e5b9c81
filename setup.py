"""Builds the static library with CMake, and links it into the extension."""

import os
import re
from glob import glob
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class BuildWithLibrary(build_ext):
    def build_extension(self, extension):
        folder = Path(self.build_temp, "library")
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))
        self.spawn(["cmake", "-S", ".", "-B", str(folder), "-DIRFACTS_INSTALL=OFF"])
        self.spawn(["cmake", "--build", str(folder), "--target", "irfacts_static", "-j", jobs])
        extension.extra_objects = [str(folder / "libirfacts.a")]
        self.force = True  # setuptools does not see that the library has changed
        super().build_extension(extension)


setup(
    version=re.findall(r'IRF_VERSION "(.*)"', Path("include/irfacts.h").read_text())[0],
    ext_modules=[
        Extension(
            "irfacts._core",
            sorted(glob("python/native/*.c")),
            include_dirs=["include"],
            extra_compile_args=["-fvisibility=hidden"],
            extra_link_args=["-s", "-Wl,--exclude-libs,ALL"],
            py_limited_api=True,
        )
    ],
    cmdclass={"build_ext": BuildWithLibrary},
    options={"build": {"build_base": "build-python"}, "bdist_wheel": {"py_limited_api": "cp310"}},
)
