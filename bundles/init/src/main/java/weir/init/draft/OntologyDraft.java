package weir.init.draft;

import java.text.Normalizer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.init.guess.GuessedReadingColumn;
import weir.init.guess.GuessedStream;
import weir.init.sample.HeaderToColumnNameConverter;
import weir.init.sample.SampleColumn;

/** Metrics for a fleet's readings, and rules that make one verdict of them. */
final class OntologyDraft {
    static final String VERDICT = "sound";

    private static final double USUALLY_FILLED = 0.9;

    private final GuessedStream fleet;
    private final HeaderToColumnNameConverter namer = new HeaderToColumnNameConverter();
    private final StringBuilder text = new StringBuilder();
    private final StringBuilder rules = new StringBuilder();

    private OntologyDraft(GuessedStream fleet) {
        this.fleet = fleet;
    }

    static String of(GuessedStream fleet) {
        return new OntologyDraft(fleet).write();
    }

    private String write() {
        text.append(
                DraftCommentWording.comment(
                        "#",
                        "Drafted by weir init. Each bound is a guess from the sample: replace it with what the devices' data sheets say."));
        text.append("\n@prefix dq: <urn:weir:dq#> .\n@prefix :   <urn:weir:draft#> .\n");
        fleet.measures().forEach(this::addRange);
        List<GuessedReadingColumn> filled = fleet.measures().stream()
                .filter(measure -> measure.column().filled() >= USUALLY_FILLED)
                .toList();
        if (!filled.isEmpty()) {
            text.append("\n# These nearly always have a value.\n");
            add(
                    "filled",
                    "empty",
                    "dq:Presence ; dq:column " + quoted(filled.stream().map(GuessedReadingColumn::column)));
        }
        text.append("\n# A row is sound unless one of these fires. A result has the share of its rows that are.\n:"
                        + VERDICT + " a dq:Rules ; dq:default 1 ; dq:rules \"\"\"\n")
                .append(rules)
                .append("\"\"\" .\n");
        return text.toString();
    }

    private void addRange(GuessedReadingColumn measure) {
        SampleColumn column = measure.column();
        double[] values = column.numbers();
        text.append('\n')
                .append(DraftCommentWording.comment(
                        "#",
                        "%s runs from %s to %s%s."
                                .formatted(
                                        column.name(),
                                        DraftCommentWording.number(values[0]),
                                        DraftCommentWording.number(values[values.length - 1]),
                                        measure.outside() == 0
                                                ? ""
                                                : ", with " + DraftCommentWording.count(measure.outside(), "value")
                                                        + " far from the rest")));
        String stem = Normalizer.normalize(column.name(), Normalizer.Form.NFD).replaceAll("\\W|^_+", "");
        String reads = " ; dq:column " + quoted(Stream.of(column));
        add(
                stem + "_in_range",
                stem + "_out_of_range",
                "dq:Range" + reads + " ; dq:min " + DraftCommentWording.number(measure.least()) + " ; dq:max "
                        + DraftCommentWording.number(measure.most()));
        if (measure.stuckFrom() > 0) {
            add(
                    stem + "_varies",
                    stem + "_stuck",
                    "dq:Variation" + reads
                            + (fleet.key().columns().isEmpty()
                                    ? ""
                                    : " ; dq:per " + quoted(fleet.key().columns().stream()))
                            + " ; dq:rows " + measure.stuckFrom());
        }
    }

    private void add(String wanted, String rule, String definition) {
        String metric = namer.of(wanted);
        text.append(':').append(metric).append(" a ").append(definition).append(" .\n");
        rules.append(
                "    [%s: (?t :%s ?v) lessThan(?v, 1) -> (?t :%s 0)]\n".formatted(namer.of(rule), metric, VERDICT));
    }

    private static String quoted(Stream<SampleColumn> columns) {
        return columns.map(column -> '"' + column.name() + '"').collect(Collectors.joining(", "));
    }
}
