package weir.completeness.judge;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.held.Parts;
import weir.api.held.Row;
import weir.api.operator.Losses;
import weir.api.operator.OperatorContext;
import weir.api.plan.Assignment;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.kinds.EvidenceKinds;
import weir.completeness.ledger.Book;
import weir.completeness.ledger.Ledger;
import weir.completeness.ledger.Touched;
import weir.completeness.scope.Basis;
import weir.completeness.scope.Scope;

/** Runs a {@link Basis}: it takes that one's inputs, and gives verdicts on result rows in order of their times. */
public final class Judge implements Parts {
    /** The leaves that one part has for some values of its pins. */
    public record Group(int part, Row pinned) {}

    private record Question(int part, Row pinned, Span span, boolean early) {}

    private final Scope scope;
    private final Schema result;
    private final OperatorContext context;
    private final List<Ledger> ledgers;
    private final List<Trail> trails;
    private final List<Scope.Part> parts;
    private final List<Timing> timings;
    private final List<List<String>> pinnedNames;
    private final List<Selection> selections = new ArrayList<>();
    private final List<Consumer<Batch>> takers = new ArrayList<>();
    private final Map<Integer, Ledger> ledgersByFeed = new HashMap<>();
    private final Map<List<Question>, Verdict> verdicts = new HashMap<>();

    /** @param result the columns of the rows that it will be asked about */
    public Judge(Basis basis, Schema result, EvidenceKinds kinds, OperatorContext context) {
        this.result = result;
        this.context = context;
        scope = basis.scope();
        ledgers = basis.accounts().stream()
                .map(account -> new Ledger(account, kinds, context))
                .toList();
        trails = basis.lookbacks().stream().map(Trail::new).toList();
        parts = scope.parts().distinct().toList();
        timings = parts.stream().map(part -> new Timing(part, trails, context)).toList();
        pinnedNames = parts.stream()
                .map(part -> part.leaves().pins().stream().map(Assignment::name).toList())
                .toList();
        for (Ledger ledger : ledgers) {
            ledgersByFeed.put(takers.size(), ledger);
            IntStream.range(0, ledger.account().inputs().size())
                    .forEach(input -> takers.add(rows -> ledger.accept(input, rows)));
        }
        trails.forEach(trail -> takers.add(trail::add));
    }

    /** @param input its number among the basis's */
    public void accept(int input, Batch rows) {
        takers.get(input).accept(rows);
    }

    public void lose(int input, Losses losses) {
        Ledger ledger = ledgersByFeed.get(input);
        if (ledger != null) {
            ledger.lose(losses);
        }
    }

    /** Whether all that counts for the results of a time has come. */
    public boolean isReady(long time, long watermark) {
        return watermark == EventTime.END
                || (time < watermark
                        && timings.stream().noneMatch(Timing::isWhole)
                        && ledgers.stream().allMatch(ledger -> ledger.isReady(time, watermark)));
    }

    /** Reads what counts for the results of a time, which is no earlier than the last one. */
    public void readFor(long time) {
        verdicts.clear();
        ledgers.forEach(ledger -> ledger.readFor(time));
        for (int part = 0; part < parts.size(); part++) {
            if (timings.get(part).isWhole()) {
                ledgerOf(part).readFor(EventTime.END);
            }
        }
    }

    /** No result before a time will be asked about again. */
    public void forgetBefore(long time) {
        for (Ledger ledger : ledgers) {
            ledger.forgetBefore(() -> IntStream.range(0, parts.size())
                    .filter(part -> ledgerOf(part).equals(ledger))
                    .mapToLong(part -> timings.get(part).horizon(time))
                    .min()
                    .orElse(time));
        }
    }

    /** @param early whether the row's window is still open, so that a statement may have overtaken its rows */
    public Verdict judge(Row row, long time, boolean early) {
        List<Question> questions = groupsOf(row).stream()
                .map(group -> new Question(group.part, group.pinned, spanOf(group.part, row, time), early))
                .toList();
        return verdicts.computeIfAbsent(questions, unused -> {
            var areas = new LinkedHashMap<Scope.Part, Area>();
            for (Question question : questions) {
                areas.put(
                        parts.get(question.part),
                        new Area(
                                ledgerOf(question.part),
                                selection(question.part).leavesOf(question.pinned),
                                question.span,
                                early));
            }
            return new Verdict(scope, areas);
        });
    }

    public List<Group> groupsOf(Row row) {
        return IntStream.range(0, parts.size())
                .mapToObj(part -> new Group(part, pinned(row, pinnedNames.get(part))))
                .toList();
    }

    /** The groups of which there has been news since the last call, unless that could be any. */
    public Optional<Set<Group>> takeNews() {
        var news = new HashSet<Group>();
        boolean any = !trails.isEmpty();
        for (int part = 0; part < parts.size(); part++) {
            Touched touched = ledgerOf(part).book().touched();
            any |= touched.isAll();
            for (int leaf : touched.leaves()) {
                Row group = selection(part).groupOf(leaf).orElse(null);
                if (group == null) {
                    any = true;
                } else {
                    news.add(new Group(part, group));
                }
            }
        }
        ledgers.forEach(ledger -> ledger.book().touched().clear());
        return any ? Optional.empty() : Optional.of(news);
    }

    /** The values of a part's pins that have a scope at a time, whatever the evidence. */
    public List<Row> groupsWithScope(int part, long time) {
        Span span = spanOf(part, Row.ofNulls(result.size()), time);
        Book book = ledgerOf(part).book();
        return selection(part).groups().stream()
                .filter(group -> selection(part).leavesOf(group).stream()
                        .anyMatch(
                                leaf -> !book.find(leaf, span, false).expected().isEmpty()))
                .toList();
    }

    public Ledger ledgerOf(int part) {
        return ledgers.get(parts.get(part).account());
    }

    private Span spanOf(int part, Row row, long time) {
        Timing timing = timings.get(part);
        return timing.isWhole()
                ? timing.wholeSpan(ledgerOf(part).rowSpan())
                : timing.spanFor(time, names -> pinned(row, names));
    }

    private Row pinned(Row row, List<String> names) {
        return row.select(result.indexesOf(names));
    }

    private Selection selection(int part) {
        while (selections.size() <= part) {
            selections.add(new Selection(
                    parts.get(selections.size()).leaves(),
                    ledgerOf(selections.size()).book(),
                    context));
        }
        return selections.get(part);
    }

    @Override
    public List<Stateful> parts() {
        return List.of(Parts.of(ledgers), Parts.of(trails));
    }
}
