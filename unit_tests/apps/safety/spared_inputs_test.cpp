// No command writes over what it reads, or goes on with an input that another program has changed.

#include <array>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/file.hpp>

#include "../stored_runs.hpp"

namespace komet::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class SparedInputs : public StoredRuns {
 protected:
  /// The kernel says what a command read, so an input that it forgets to protect cannot be forgotten here
  /// too.
  [[nodiscard]] std::set<std::string> files_read_by(const std::string& command) const {
    const std::set<std::string> before = shell_.file_names();
    const int events = ::inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    ::inotify_add_watch(events, shell_.folder.path().c_str(), IN_ACCESS);
    shell_.output(command);
    std::set<std::string> names;
    alignas(inotify_event) std::array<char, 4096> bytes{};
    for (ssize_t count = 0; (count = ::read(events, bytes.data(), bytes.size())) > 0;) {
      for (std::size_t place = 0; place < static_cast<std::size_t>(count);) {
        const auto* event = reinterpret_cast<const inotify_event*>(&bytes[place]);
        if (event->len > 0 && before.contains(event->name)) names.insert(event->name);
        place += sizeof(inotify_event) + event->len;
      }
    }
    ::close(events);
    return names;
  }

  /// Runs `action` once the command has opened example.bed, and waits for its list of samples.
  static std::string while_waiting(const std::string& command, const std::string& action) {
    return fmt::format(
        "rm -f list; mkfifo list; {} --keep list & "
        "timeout 60 sh -c 'exec > list; {}; cut -f 1,2 -d \" \" other/example.fam'; wait $!",
        command, action);
  }

  void generate_other() const {
    shell_.output(
        "komet generate example --vectors 150 --samples 200 --seed 3 -o other && cp example.bed first.bed");
  }
};

TEST_F(SparedInputs, NoFileThatIsReadCanBeAnOutput) {
  shell_.folder.write("in.csv", "id,a,b,c,d,e,f\nx,1,2,3,4,5,6.5\ny,1,2,3,4,6,7.5\nz,6,5,4,3,2,1.5\n");
  shell_.folder.write("groups.csv", "sample,group\na,ill\nb,ill\nc,ill\nd,well\ne,well\nf,well\n");
  shell_.folder.write("samples", "a\nb\nc\nd\ne\nf\n");
  shell_.folder.write("vectors", "x\n");
  shell_.folder.write("in.tped", "1 p 0 1 A A C C\n1 q 0 2 A A C C\n");
  shell_.folder.write("in.tfam", "f a 0 0 0 -9\nf b 0 0 0 -9\n");
  const std::string search = "komet comet --metric_type ccc --num_vector 2 --num_field 2 --input_file in.bin";
  shell_.output(
      "komet convert in.csv -o in.npy && komet convert in.tped -o in.bed && "
      "komet duo in.csv --keep samples --quantile 0.5 --threshold 0.3 -o rows.tsv --report run.json && "
      "komet network rows.tsv -o blocs.tsv && komet comet preprocess ccc in.tped in.bin && "
      "komet comet line_labels in.tped ids && komet comet allele_labels in.tped alleles && " +
      search + " --output_file_stub found");
  const std::pair<std::string, std::size_t> commands[] = {
      {"komet ccc in.bed --keep in.tfam -o ", 5},
      {"komet ccc in.tped -o /dev/null --histogram ", 2},
      {"komet ps in.npy --keep samples --between vectors -o /dev/null --report ", 5},
      {"komet ps - --format csv < in.csv -o ", 1},
      {"komet duo in.csv --fdr 0.5 --groups groups.csv -o /dev/null --fdr-table ", 2},
      {"komet network rows.tsv -o ", 2},
      {"komet report rows.tsv --settings run.json -o ", 3},
      {"komet carriers blocs.tsv in.csv --groups groups.csv -o ", 4},
      {"komet comet preprocess ccc - < in.tped ", 1},
      {"komet comet line_labels - < in.tped ", 1},
      {"komet comet allele_labels - < in.tped ", 1},
      {"komet comet line_indices in.tped ", 1},
      {"komet comet postprocess ccc 2 alleles ids found_0.bin ", 3},
      {search + " --histograms_file ", 1},
      {search + " >> ", 1}};
  for (const auto& [command, count] : commands) {
    const std::set<std::string> names = files_read_by(command + "/dev/null");
    EXPECT_GE(names.size(), count) << command;
    for (const std::string& name : names) {
      const std::string before = shell_.folder.read(name);
      shell_.expect_failure(fmt::format("ln -sf {} link && {}link", name, command), 2,
                            "would overwrite the input");
      EXPECT_EQ(shell_.folder.read(name), before) << command << name;
    }
  }
}

TEST_F(SparedInputs, NorAPartOfAStore) {
  shell_.output("komet ccc example.bed --top 9 -o run.komet");
  for (const char* command :
       {"komet view run.komet -o", "komet network run.komet -o", "komet view run.komet >>",
        "komet ccc example.bed --top 9 -o run.komet --resume --report"}) {
    for (const char* part : {"manifest.json", "labels.bin", "ranking.json", "new.chunks"}) {
      shell_.expect_failure(fmt::format("{} run.komet/{}", command, part), 2, "a part of the store");
    }
  }
  shell_.expect_failure(
      "mkdir new.komet; printf abcd > new.komet/labels.bin; komet ccc new.komet/labels.bin --vectors 2 "
      "--samples 8 -o new.komet",
      2, "would overwrite the input");
  shell_.output("komet view run.komet -o run.komet/rows.tsv && komet view run.komet -o run.komet/rows.tsv");
}

TEST_F(SparedInputs, AFileGivesNoBytesOfASecondVersion) {
  for (const char* change : {"printf b | dd of=data conv=notrunc", "truncate -s 2 data", "echo >> data",
                             "printf b | dd of=data seek=1 bs=1 conv=notrunc && touch -d 2001-01-01 data"}) {
    shell_.output("printf aaaa > data && touch -d 2001-01-01 data");
    detail::File file = detail::File::open(shell_.folder / "data");
    std::array<std::byte, 4> bytes{};
    // In a later tick of the file system's clock.
    shell_.output("chmod 600 data && ln -f data twin && mv data moved && mv moved data && sleep 0.02");
    file.read_at(0, bytes);
    shell_.output(change);
    const auto refuses = ThrowsMessage<Error>(HasSubstr("data was changed during the run"));
    EXPECT_THAT([&] { file.read_at(0, bytes); }, refuses) << change;
    EXPECT_THAT([&] { file.read_rows(0, 2, 1, std::span(bytes).first(2)); }, refuses) << change;
    EXPECT_THAT([&] { file.read(bytes); }, refuses) << change;
  }
}

TEST_F(SparedInputs, AChangedInputLeavesNoResult) {
  generate_other();
  for (const char* command : {"komet ccc example.bed --top 9 -o out.tsv",
                              "komet ccc example.bed -o out.komet", "komet convert example.bed -o out.bed"}) {
    for (const char* action : {"cp other/example.bed example.bed", ": > example.bed",
                               "cp other/example.bim new && mv new example.bim"}) {
      shell_.output("cp first.bed example.bed");
      shell_.expect_failure(while_waiting(command, action), 1, "was changed during the run");
      EXPECT_EQ(shell_.output("ls -A | grep -e ^out -e '^\\.' || true"), "") << command << "; " << action;
    }
  }
}

TEST_F(SparedInputs, ANewModeOrNameChangesNothing) {
  generate_other();
  const std::string command = "komet ccc example.bed --top 9";
  const std::string rows = shell_.output(command);
  EXPECT_EQ(shell_.output(while_waiting(command, "chmod 400 example.*; ln example.bed twin; rm example.bed")),
            rows);
}

TEST_F(SparedInputs, AStoreTakesNoRowsOfALaterVersion) {
  generate_other();
  const std::string search = "komet ccc example.bed --way 3 --threshold 0.3";
  const std::string rows = shell_.output(search);
  const std::string other = shell_.folder.read("other/example.bed");
  shell_.interrupt(search + " -o run.komet --blocks 40", 0, [&] {
    if (stored_bytes() <= 0) return false;
    shell_.folder.write("example.bed", other);
    return true;
  });
  shell_.output("cp first.bed example.bed && " + search + " -o run.komet --resume");
  expect_rows(rows);
}

}  // namespace
}  // namespace komet::test
