#include "world/store/fingerprint.hpp"

#include "functions/value/containers.hpp"

namespace ilk {
namespace {

// FNV-1a. Fingerprints are saved, so what goes into one is part of the store's format.
class Digest {
 public:
  [[nodiscard]] Fingerprint result() const { return hash_; }

  void add_number(std::uint64_t number) {
    for (unsigned shift = 0; shift < 64; shift += 8) add_byte(static_cast<char>(number >> shift));
  }

  void add_text(std::string_view text) {
    for (const char byte : text) add_byte(byte);
    add_byte(0);
  }

  void add_code(std::string_view source) {
    for (const char byte : source) {
      if (byte == '\n' || byte == '\r' || byte == '\t' || byte == ' ') {
        if (last_ != ' ') add_byte(' ');
      } else {
        add_byte(byte);
      }
    }
  }

  // An entity counts by its number, so that destroying it changes no fingerprint.
  void add_value(const Value& value) {
    switch (value.tag()) {
      case Tag::no: return add_byte('f');
      case Tag::yes: return add_byte('t');
      case Tag::integer: return add_byte('i'), add_number(value.as_int());
      case Tag::real: return add_byte('r'), add_number(std::bit_cast<std::uint64_t>(value.as_real()));
      case Tag::atom: return add_byte('a'), add_text(value.as_atom()->name);
      case Tag::entity: return add_byte('e'), add_number(value.number());
      case Tag::text: return add_byte('"'), add_text(value.as_string());
      case Tag::list:
        add_byte('[');
        for (const Value& item : value.as_list()) add_value(item);
        return add_byte(']');
      case Tag::map:
        add_byte('{');
        for (const auto& [key, item] : value.as_map()) {
          add_value(key);
          add_value(item);
        }
        return add_byte('}');
      default: return add_byte('n');
    }
  }

 private:
  void add_byte(char byte) {
    hash_ = (hash_ ^ static_cast<unsigned char>(byte)) * 0x100000001B3U;
    last_ = byte;
  }

  Fingerprint hash_ = 0xCBF29CE484222325U;
  char last_ = 0;
};

bool is_written_as(const Definition& definition, std::span<const Term> pattern) {
  const auto is_written = [](const Term& term) { return !term.is_guard; };
  const auto is_among = [&](const Term& term) { return std::ranges::count(definition.terms, term) > 0; };
  return !definition.is_default && std::ranges::all_of(pattern, is_among) &&
         std::ranges::count_if(definition.terms, is_written) == std::ssize(pattern);
}

}  // namespace

Fingerprint fingerprint_of(const Definition& definition) {
  Digest body;
  definition.body.code ? body.add_code(definition.body.code->source)
                       : body.add_value(definition.body.constant);
  Fingerprint sum = body.result();
  for (const Term& term : definition.terms) {
    if (term.is_guard) continue;
    Digest part;
    part.add_number(term.position);
    part.add_value(term.value());
    sum += part.result();
  }
  return sum | 1U;
}

Fingerprint fingerprint_of(std::span<const Definition* const> definitions) {
  Digest all;
  for (const Definition* definition : definitions) all.add_number(fingerprint_of(*definition));
  return definitions.empty() ? 0 : all.result() | 1U;
}

std::vector<const Definition*> definitions_with(const Table& table, std::span<const Term> pattern) {
  std::vector<const Definition*> found;
  const auto consider = [&](const Definition& definition) {
    if (is_written_as(definition, pattern)) found.push_back(&definition);
  };
  if (const auto anchor = std::ranges::find_if(pattern, &Term::is_entity); anchor != pattern.end()) {
    for (const Table::Personal& personal : table.personal(*anchor->value().as_entity())) {
      if (personal.function == pattern.front().to) consider(*personal.definition);
    }
  } else if (const Function* function = table.find(*pattern.front().atom())) {
    for (const auto& definition : function->shared) consider(*definition);
  }
  std::ranges::sort(found, {}, [](const Definition* one) { return std::pair(-one->package, one->sequence); });
  return found;
}

Fingerprint covered_by(const Table& table, const Function& function, Args arguments) {
  const auto anchor = std::ranges::find_if(arguments, &Value::is_entity);
  if (anchor != arguments.end() && table.personal(*anchor->as_entity()).empty()) return 0;
  std::vector<Term> pattern{{&function.name}};
  for (const Value& argument : arguments) pattern.push_back(Term::of(argument, pattern.size()));
  const auto found = definitions_with(table, pattern);
  return found.empty() || found.front()->is_dropped ? 0 : fingerprint_of(*found.front());
}

}  // namespace ilk
