#include "world/store/restore.hpp"

#include "functions/value/show.hpp"
#include "world/store/lineage.hpp"
#include "world/store/saved_entities.hpp"

namespace ilk {
namespace {

class Restorer {
 public:
  Restorer(World& world, Saver& saver, const Image& saved)
      : world_(world),
        runtime_(world.runtime),
        saver_(saver),
        saved_(saved),
        entities_(world, saver, saved, findings_) {}

  void run(LoadOptions files, Restored& result) {
    link_files(std::move(files));
    restore_entities();
    saver_.watch();
    std::erase_if(loaded_.newborns, [this](const Newborn& one) { return has_lived(one); });
    greet_new_ancestors();
    begin_world(world_, loaded_);
    refuse_errors();
    entities_.note_differences();
    result.paths = std::move(loaded_.paths);
    result.connected = std::move(entities_.connected);
    result.remarks = findings_.remarks();
  }

 private:
  void refuse_errors() const {
    if (loaded_.diagnostics.has_errors()) throw LoadError(loaded_.diagnostics.errors(runtime_.sources));
  }

  [[nodiscard]] bool has_lived(const Newborn& declared) const {
    return entities_.declared_before().contains(declared.entity.number());
  }

  void link_files(LoadOptions files) {
    ByteReader clock(saved_.facts.find(clock_fact));
    const bool is_first_start = !clock.has_more();
    std::unordered_map<std::string_view, std::uint64_t> numbers;
    if (!is_first_start) {
      world_.clock.restore(static_cast<WorldTime>(clock.number()));
      runtime_.entities.skip_numbers_below(clock.number());
      for (const auto& [number, entity] : entities_.declared_before()) numbers.emplace(entity.name, number);
      files.saved_number = [&](std::string_view name) {
        return numbers.contains(name) ? numbers.at(name) : 0;
      };
    }
    loaded_ = link_world(world_, files);
    refuse_errors();
    if (!is_first_start) set_aside_export();
  }

  // An export's state is taken up once, at the first start; after that the store's is the later.
  void set_aside_export() {
    const std::optional<SavedState> exported = std::exchange(loaded_.saved, std::nullopt);
    const auto is_foreign = [&](const Newborn& one) {
      return !has_lived(one) && exported->number_of(one.entity.as_entity()->name->name) != 0;
    };
    if (exported && std::ranges::any_of(loaded_.newborns, is_foreign)) {
      throw LoadError("error: this export has a saved state of its own, and needs a new state folder\n");
    }
  }

  void restore_entities() {
    const Outcome outcome = runtime_.load([&] { entities_.restore(loaded_.newborns); });
    if (!outcome) throw LoadError(fmt::format("error: the saved state does not fit: {}\n", outcome.message));
  }

  // Runs the definitions of `attached` that the files have made apply, as `extend` in the console does.
  void greet_new_ancestors() {
    const std::string_view row = saved_.facts.find(lineage_fact);
    if (row.empty() || (entities_.rekinded().empty() && row == lineage_row(runtime_.hierarchy))) return;
    const Lineage lineage(row);
    std::unordered_set<const Entity*> newborn;
    for (const Newborn& one : loaded_.newborns) newborn.insert(one.entity.as_entity());

    std::deque<Ancestry> earlier;
    std::vector<std::pair<Value, const Ancestry*>> changed;
    for (const Shape* shape : runtime_.shapes.descending_from(*runtime_.hierarchy.entity())) {
      const auto through = [&](std::span<Atom* const> kinds) {
        return &earlier.emplace_back(lineage.earlier(*shape->ancestry, kinds, shape->attached));
      };
      const Ancestry* usual = through(shape->kinds);
      for (const Entity* member : shape->members) {
        const auto old = entities_.rekinded().find(member);
        const Ancestry* had = old != entities_.rekinded().end() ? through(old->second) : usual;
        if (had->order().size() < shape->ancestry->order().size() && !newborn.contains(member))
          changed.emplace_back(member, had);
      }
    }
    std::ranges::sort(changed, {}, [](const auto& one) { return one.first.number(); });
    for (const auto& one : changed) {
      const Outcome outcome = runtime_.transact({}, [&] {
        if (one.first.is_entity()) runtime_.lifecycle.run_started(one.first, one.second);
        return true;
      });
      if (!outcome)
        throw LoadError(
            fmt::format("error: {} (in `attached` for {})\n", outcome.summary(), brief(one.first)));
    }
  }

  World& world_;
  Runtime& runtime_;
  Saver& saver_;
  const Image& saved_;
  Findings findings_;
  SavedEntities entities_;
  Loaded loaded_;
};

}  // namespace

Restored restore_world(Host& host, LoadOptions files, const Image& saved,
                       const std::function<void(World&)>& prepare) {
  Restored result{std::make_unique<World>(host)};
  if (prepare) prepare(*result.world);
  result.saver = std::make_unique<Saver>(*result.world, saved);
  Restorer(*result.world, *result.saver, saved).run(std::move(files), result);
  return result;
}

}  // namespace ilk
