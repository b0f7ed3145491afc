#include <komet/apps/commands.hpp>
#include <komet/apps/common/help_text.hpp>
#include <komet/apps/program/run_program.hpp>

namespace {

komet::app::Command parse_command_line(int count, const char* const* arguments) {
  komet::app::Program program("komet", "Komet finds the similar pairs and triples in a large set of vectors.",
                              komet::app::help::komet);
  add_similarity_commands(program);
  add_view_command(program);
  add_network_command(program);
  add_carriers_command(program);
  add_report_command(program);
  add_pca_command(program);
  add_eig_command(program);
  add_comet_command(program);
  add_convert_command(program);
  add_plan_command(program);
  add_generate_command(program);
  add_info_command(program);
  return program.parse(count, arguments);
}

}  // namespace

int main(int argc, char** argv) {
  return komet::app::run_program("komet", "set a smaller --memory, or keep fewer rows with --top", argv,
                                 [&] { return parse_command_line(argc, argv); });
}
