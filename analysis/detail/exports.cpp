#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <komet/analysis/detail/exports.hpp>
#include <komet/analysis/detail/markup.hpp>
#include <komet/io/detail/output/file_kind.hpp>
#include <komet/io/detail/output/tsv_cell.hpp>
#include <komet/io/detail/read/unique_ids.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// The result's own digits, but never with an exponent, on whose form the readers of GML disagree.
std::string weight_text(double value) {
  std::array<char, 400> digits;
  char* const end = digits.data() + digits.size();
  const auto single = static_cast<float>(value);
  const auto written = single == value ? std::to_chars(digits.data(), end, single, std::chars_format::fixed)
                                       : std::to_chars(digits.data(), end, value, std::chars_format::fixed);
  std::string text(digits.data(), written.ptr);
  return text.find('.') == std::string::npos ? text + ".0" : text;
}

/// Each node's name as a format spells it. Programs join nodes of one name, and `a:b` with the allele `c` is
/// not `a` with the allele `b:c`.
class NodeNames {
 public:
  NodeNames(const RunNetwork& network, std::string (*spell)(std::string_view))
      : numbers_(network.key_count()) {
    names_.reserve(network.node_count());
    for (const Bloc& bloc : network.blocs()) {
      for (const Node& node : bloc.nodes) {
        numbers_[key_of(node)] = std::ssize(names_);
        names_.push_back(spell(network.name(key_of(node))));
      }
    }
    number_repeats(names_);
  }

  [[nodiscard]] const std::string& operator[](Index key) const { return names_[numbers_[key]]; }
  [[nodiscard]] Index number(Index key) const { return numbers_[key]; }

 private:
  std::vector<Index> numbers_;
  std::vector<std::string> names_;
};

struct Attribute {
  std::string_view name;
  bool is_number;
  std::function<std::string(Index key, Index bloc)> text;
};

std::vector<Attribute> node_attributes(const RunNetwork& network, const NodeNames& names) {
  std::vector<Attribute> attributes{
      {"label", false, [&](Index key, Index) { return names[key]; }},
      {"feature", false, [&](Index key, Index) { return escaped(network.vector(key).id); }},
      {"bloc", true, [](Index, Index bloc) { return std::to_string(bloc); }}};
  if (network.labels().has_alleles) {
    attributes.push_back({"allele", false, [&](Index key, Index) { return escaped(network.allele(key)); }});
  }
  if (network.labels().has_places) {
    attributes.push_back(
        {"chrom", false, [&](Index key, Index) { return escaped(*network.vector(key).chromosome); }});
    attributes.push_back(
        {"pos", true, [&](Index key, Index) { return std::to_string(network.vector(key).position); }});
  }
  return attributes;
}

void for_each_node(const RunNetwork& network, const std::function<void(Index key, Index bloc)>& visit) {
  for (Index bloc = 0; bloc < std::ssize(network.blocs()); ++bloc) {
    for (const Node& node : network.blocs()[bloc].nodes) visit(key_of(node), bloc + 1);
  }
}

void write_graphml(const RunNetwork& network, TextOutput out) {
  const bool triples = network.labels().way == 3;
  const NodeNames names(network, escaped);
  const std::vector<Attribute> attributes = node_attributes(network, names);
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml "
         "xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
  const auto declare = [&](std::string_view owner, std::string_view name, std::string_view type) {
    out << fmt::format(R"(<key id="{0}" for="{1}" attr.name="{0}" attr.type="{2}"/>)", name, owner, type)
        << "\n";
  };
  for (const Attribute& attribute : attributes)
    declare("node", attribute.name, attribute.is_number ? "long" : "string");
  declare("edge", "weight", "double");
  if (triples) declare("edge", "triple", "long");

  out << "<graph edgedefault=\"undirected\">\n";
  for_each_node(network, [&](Index key, Index bloc) {
    out << "<node id=\"" << names[key] << "\">";
    for (const Attribute& attribute : attributes) {
      out << "<data key=\"" << attribute.name << "\">" << attribute.text(key, bloc) << "</data>";
    }
    out << "</node>\n";
  });
  network.for_each_link([&](const Link& link) {
    out << "<edge source=\"" << names[link.from] << "\" target=\"" << names[link.to]
        << R"("><data key="weight">)" << weight_text(link.value) << "</data>";
    if (triples) out << "<data key=\"triple\">" << std::to_string(link.edge + 1) << "</data>";
    out << "</edge>\n";
  });
  (out << "</graph>\n</graphml>\n").flush();
}

void write_gml(const RunNetwork& network, TextOutput out) {
  const bool triples = network.labels().way == 3;
  const NodeNames names(network, escaped);
  const std::vector<Attribute> attributes = node_attributes(network, names);
  out << "graph [\n  directed 0\n" << (triples ? "  multigraph 1\n" : "");
  for_each_node(network, [&](Index key, Index bloc) {
    out << "  node [ id " << std::to_string(names.number(key));
    for (const Attribute& attribute : attributes) {
      const std::string_view quote = attribute.is_number ? "" : "\"";
      out << " " << attribute.name << " " << quote << attribute.text(key, bloc) << quote;
    }
    out << " ]\n";
  });
  network.for_each_link([&](const Link& link) {
    out << "  edge [ source " << std::to_string(names.number(link.from)) << " target "
        << std::to_string(names.number(link.to)) << " weight " << weight_text(link.value);
    if (triples) out << " triple " << std::to_string(link.edge + 1);
    out << " ]\n";
  });
  (out << "]\n").flush();
}

/// The format has no quotes, so what would end a cell, or start a comment or a formula, is written as in a
/// URL.
std::string abc_label(std::string_view name) {
  const auto is_hex = [](char letter) { return is_digit(letter) || (letter >= 'A' && letter <= 'F'); };
  std::string label;
  std::size_t to_encode = is_formula(name) || name.starts_with(' ') ? 1 : 0;
  for (; !name.empty(); name.remove_prefix(1)) {
    const char letter = name[0];
    const bool looks_encoded = letter == '%' && name.size() > 2 && is_hex(name[1]) && is_hex(name[2]);
    const bool is_special = letter == '\t' || letter == '\n' || letter == '#' || looks_encoded;
    to_encode = std::max({to_encode, control_length(name), std::size_t{is_special}});
    if (to_encode == 0) {
      label += letter;
    } else {
      label += fmt::format("%{:02X}", static_cast<unsigned char>(letter));
      --to_encode;
    }
  }
  return label;
}

void write_abc(const RunNetwork& network, TextOutput out) {
  const NodeNames names(network, abc_label);
  network.for_each_link([&](const Link& link) {
    out << names[link.from] << "\t" << names[link.to] << "\t" << weight_text(link.value) << "\n";
  });
  out.flush();
}

}  // namespace

Export export_for(const std::filesystem::path& name) {
  const std::string extension = kind_of(name);
  if (extension == ".graphml") return write_graphml;
  if (extension == ".gml") return write_gml;
  return extension == ".abc" ? write_abc : nullptr;
}

}  // namespace komet::detail
