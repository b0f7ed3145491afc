import unittest

from check_layout import include_faults


def faults(includes):
    return list(include_faults(includes))


class Layout(unittest.TestCase):
    def test_takes_includes_that_run_down(self):
        allowed = {
            "apps/view.cpp": ["komet/run/run.hpp", "komet/apps/commands.hpp", "vector"],
            "run/run.hpp": ["komet/metrics/settings.hpp"],
            "run/run.cpp": ["komet/io/detail/text.hpp"],
            "metrics/search.cpp": ["komet/metrics/detail/driver/job.hpp", "komet/metrics/triples.hpp"],
            "metrics/detail/driver/job.hpp": [
                "komet/metrics/detail/ps/levels.hpp",
                "komet/metrics/settings.hpp",
            ],
            "metrics/detail/kernels/simd/cpu.cpp": ["komet/metrics/detail/kernels/kernel.hpp"],
        }
        self.assertEqual(faults(allowed), [])

    def test_refuses_each_kind_of_fault(self):
        for name, other, words in [
            ("apps/view.cpp", "komet/io/detail/text.hpp", "not public"),
            ("apps/view.cpp", "../io/detail/text.hpp", "write it as"),
            ("examples/pairs.cpp", "komet/core/detail/host_view.hpp", "not public"),
            ("io/input.hpp", "komet/io/detail/text.hpp", "not public"),
            ("io/input.cpp", "komet/metrics/settings.hpp", "folder that is not below"),
            ("metrics/detail/kernels/kernel.hpp", "komet/metrics/detail/tables/screen.hpp", "layer"),
            ("metrics/detail/ps/levels.hpp", "komet/metrics/detail/tables/screen.hpp", "layer"),
            ("metrics/detail/driver/job.hpp", "komet/metrics/pairs.hpp", "layer"),
            ("metrics/detail/driver/job.hpp", "komet/metrics/detail/search.hpp", "layer"),
        ]:
            with self.subTest(name=name, other=other):
                (fault,) = faults({name: [other]})
                self.assertIn(words, fault)

    def test_follows_the_headers_of_run_to_kokkos(self):
        (fault,) = faults(
            {"run/run.hpp": ["komet/metrics/pairs.hpp"], "metrics/pairs.hpp": ["Kokkos_Core.hpp"]}
        )
        self.assertIn("run/run.hpp leads to <Kokkos_Core.hpp>", fault)
