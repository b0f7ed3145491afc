#include <komet/apps/lattice/commands.hpp>
#include <komet/apps/program/run_program.hpp>

int main(int argc, char** argv) {
  constexpr const char* name = "komet-lattice";
  return komet::app::run_program(name, "use more nodes, or a smaller lattice", argv, [&] {
    komet::app::Program program(name,
                                "Solves the Wilson-Dirac equation of lattice QCD, and times its operator.",
                                "Each command also runs under mpiexec. See docs/lattice.md.");
    komet::app::lattice::add_pion_command(program);
    komet::app::lattice::add_plaquette_command(program);
    komet::app::lattice::add_generate_command(program);
    komet::app::lattice::add_bench_command(program);
    return program.parse(argc, argv);
  });
}
