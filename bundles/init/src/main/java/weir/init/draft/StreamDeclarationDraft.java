package weir.init.draft;

import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import weir.api.syntax.CqlQuoting;
import weir.init.guess.GuessedReportingPeriod;
import weir.init.guess.GuessedSequenceColumn;
import weir.init.guess.GuessedStream;
import weir.init.guess.UserRosterTable;
import weir.init.sample.DraftColumnDeclaration;
import weir.init.sample.FileSample;
import weir.init.sample.SampleColumn;

/** The declarations of one stream, each after a remark on what was guessed. */
final class StreamDeclarationDraft {
    private final GuessedStream fleet;
    private final String name;
    private final CqlScriptBuilder cql;
    private final Map<String, String> files;

    /** @param files takes the texts of the roster and the ontology, by their names */
    StreamDeclarationDraft(GuessedStream fleet, String name, CqlScriptBuilder cql, Map<String, String> files) {
        this.fleet = fleet;
        this.name = name;
        this.cql = cql;
        this.files = files;
    }

    void declareStream() {
        FileSample sample = fleet.sample();
        cql.paragraph()
                .remark("Guessed from " + (sample.isWhole() ? "all " : "the first ")
                        + DraftCommentWording.count(sample.size(), "row")
                        + ": the types, and that " + fleet.time().name()
                        + " is the event time. The rows may come in any order.");
        sample.doubts().forEach(cql::remark);
        if (sample.options().containsKey("nulls")) {
            cql.remark("These seem to stand for no value: " + sample.options().get("nulls") + ".");
        }
        if (sample.options().containsKey("on_error")) {
            cql.remark("A few cells do not fit their column. They are read as NULL, and each run counts them.");
        }
        cql.line("CREATE STREAM " + cql.name(name) + " "
                        + cql.columns(sample.sampleColumns().stream()
                                .map(SampleColumn::declared)
                                .toList()) + " ORDER BY "
                        + cql.name(fleet.time().name()))
                .line("  WITH (" + sample.group().optionsInCql(sample.options()) + ");");
    }

    void declareRoster(String table, ZoneId zone) throws IOException {
        cql.paragraph();
        if (fleet.key().columns().isEmpty()) {
            cql.remark("No column seems to tell devices apart, so the whole stream counts as one.");
            return;
        }
        cql.remark("Guessed: " + StreamGuessExplanations.hierarchy(fleet) + ".");
        UserRosterTable given = fleet.given();
        if (given != null) {
            cql.remark(
                    "The roster is your own file. Columns called since and until would give each device's time in service.");
            declareTable(
                    table,
                    given.table().sampleColumns().stream()
                            .map(column -> asInStream(column, given))
                            .toList(),
                    given.table().group().optionsInCql(given.table().options()));
        } else {
            var roster = new RosterDraft(fleet, zone);
            String file = name + "-roster." + roster.extension();
            files.put(file, roster.text());
            cql.remark(
                    "The roster is drawn from the rows, so it cannot know of a device that never spoke, and a result may be called COMPLETE without it. Check "
                            + file + " against your inventory.");
            cql.remark(
                    fleet.comeAndGo()
                            ? "Most devices come and go, so each is taken to be in service from its first row to its last. An outage before or after that does not show."
                            : "A device that begins late is taken to have been installed then. One that falls silent stays in service, and so has an outage.");
            declareTable(table, roster.columns(), "path = " + CqlQuoting.text(file));
        }
        cql.line("CREATE HIERARCHY ON " + cql.name(name) + " (" + cql.names(fleet.hierarchy()) + ") FROM "
                + cql.name(table) + ";");
    }

    /** A row finds its leaf by columns of the same name and type. */
    private DraftColumnDeclaration asInStream(SampleColumn column, UserRosterTable given) {
        Optional<SampleColumn> twin = given.keys().contains(column)
                ? Optional.of(fleet.key().columns().get(given.keys().indexOf(column)))
                : fleet.sample().sampleColumns().stream()
                        .filter(own -> own.name().equalsIgnoreCase(column.name()))
                        .findFirst();
        return twin.map(own -> new DraftColumnDeclaration(
                        own.name(),
                        own.type(),
                        column.declared().from(),
                        column.declared().format()))
                .orElse(
                        column.name().matches("(?i)since|until")
                                ? new DraftColumnDeclaration(
                                        column.name(),
                                        fleet.time().type(),
                                        column.declared().from(),
                                        column.declared().format())
                                : column.declared());
    }

    private void declareTable(String table, List<DraftColumnDeclaration> columns, String options) {
        cql.line("CREATE TABLE " + cql.name(table) + " " + cql.columns(columns)).line("  WITH (" + options + ");");
    }

    void declareEvidence() {
        cql.paragraph().remark("Guessed: " + StreamGuessExplanations.evidence(fleet) + ".");
        GuessedSequenceColumn sequenceColumn = fleet.sequenceColumn();
        GuessedReportingPeriod reportingPeriod = fleet.reportingPeriod();
        String start = "CREATE COMPLETENESS ON " + cql.name(name) + " WITH (";
        if (sequenceColumn != null) {
            cql.remark("This holds only if the devices give the numbers, and not an export.");
            cql.line(start + "sequence = "
                    + CqlQuoting.text(sequenceColumn.column().name())
                    + (sequenceColumn.modulo() == 0 ? "" : ", modulo = " + sequenceColumn.modulo()) + ");");
        } else if (reportingPeriod != null && fleet.timer().isPresent()) {
            cql.remark("A row is taken to open its period. If it closes it, add stamped = 'end'.");
            cql.line(start + optionsOf(reportingPeriod) + ");");
        } else {
            cql.remark(
                    "Every label is therefore UNKNOWN. The manual's page on completeness tells what evidence CREATE COMPLETENESS takes.");
        }
        if (fleet.timer().isPresent() && fleet.key().rowsByDevice().repeats() > 0) {
            cql.remark(
                    "Some rows have the time of their device's last, and no result that holds such a repeat may be COMPLETE. If they are copies, the stream option unique drops them.");
        }
    }

    private String optionsOf(GuessedReportingPeriod reportingPeriod) {
        return "every = "
                + CqlQuoting.text(
                        reportingPeriod.isShared()
                                ? DraftCommentWording.duration(reportingPeriod.longest(), fleet.countsTicks())
                                : RosterDraft.PERIOD)
                + (reportingPeriod.tolerance() == 0
                        ? ""
                        : ", tolerance = "
                                + CqlQuoting.text(DraftCommentWording.duration(
                                        reportingPeriod.tolerance(), fleet.countsTicks())));
    }

    void declareQuality() {
        if (!fleet.measures().isEmpty()) {
            files.put(name + ".ttl", OntologyDraft.of(fleet));
            cql.paragraph()
                    .remark("What a believable reading looks like.")
                    .line("CREATE QUALITY ON " + cql.name(name) + " WITH (ontology = " + CqlQuoting.text(name + ".ttl")
                            + ");");
        }
    }
}
