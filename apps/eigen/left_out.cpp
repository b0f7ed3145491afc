#include <memory>

#include <komet/apps/commands.hpp>

namespace komet::app {
namespace {

void add_refusal(Program& program, Text name) {
  const auto words = std::make_shared<std::vector<std::string>>();
  const Action refuse = [name, words](const Communicator& /*world*/) {
    throw Error("this build lacks komet " + name + "; configure it with -DKOMET_WITH_EIGENSOLVER=ON");
  };
  program.add_command(name, "Not in this build", "", refuse).raw_words(*words);
}

}  // namespace

void add_pca_command(Program& program) { add_refusal(program, "pca"); }

void add_eig_command(Program& program) { add_refusal(program, "eig"); }

}  // namespace komet::app
