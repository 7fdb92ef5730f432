package weir.init.draft;

import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import weir.api.syntax.Quoted;
import weir.init.guess.Cadence;
import weir.init.guess.Counter;
import weir.init.guess.Fleet;
import weir.init.guess.GivenRoster;
import weir.init.sample.Attribute;
import weir.init.sample.Declared;
import weir.init.sample.Sample;

/** The declarations of one stream, each after a remark on what was guessed. */
final class StreamDraft {
    private final Fleet fleet;
    private final String name;
    private final Cql cql;
    private final Map<String, String> files;

    /** @param files takes the texts of the roster and the ontology, by their names */
    StreamDraft(Fleet fleet, String name, Cql cql, Map<String, String> files) {
        this.fleet = fleet;
        this.name = name;
        this.cql = cql;
        this.files = files;
    }

    void declareStream() {
        Sample sample = fleet.sample();
        cql.paragraph()
                .remark("Guessed from " + (sample.isWhole() ? "all " : "the first ") + Words.count(sample.size(), "row")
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
                        + cql.columns(sample.attributes().stream()
                                .map(Attribute::declared)
                                .toList()) + " ORDER BY "
                        + cql.name(fleet.time().name()))
                .line("  WITH (" + sample.origin().optionsInCql(sample.options()) + ");");
    }

    void declareRoster(String table, ZoneId zone) throws IOException {
        cql.paragraph();
        if (fleet.key().columns().isEmpty()) {
            cql.remark("No column seems to tell devices apart, so the whole stream counts as one.");
            return;
        }
        cql.remark("Guessed: " + Findings.hierarchy(fleet) + ".");
        GivenRoster given = fleet.given();
        if (given != null) {
            cql.remark(
                    "The roster is your own file. Columns called since and until would give each device's time in service.");
            declareTable(
                    table,
                    given.table().attributes().stream()
                            .map(column -> asInStream(column, given))
                            .toList(),
                    given.table().origin().optionsInCql(given.table().options()));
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
            declareTable(table, roster.columns(), "path = " + Quoted.text(file));
        }
        cql.line("CREATE HIERARCHY ON " + cql.name(name) + " (" + cql.names(fleet.hierarchy()) + ") FROM "
                + cql.name(table) + ";");
    }

    /** A row finds its leaf by columns of the same name and type. */
    private Declared asInStream(Attribute column, GivenRoster given) {
        Optional<Attribute> twin = given.keys().contains(column)
                ? Optional.of(fleet.key().columns().get(given.keys().indexOf(column)))
                : fleet.sample().attributes().stream()
                        .filter(own -> own.name().equalsIgnoreCase(column.name()))
                        .findFirst();
        return twin.map(own -> new Declared(
                        own.name(),
                        own.type(),
                        column.declared().from(),
                        column.declared().format()))
                .orElse(
                        column.name().matches("(?i)since|until")
                                ? new Declared(
                                        column.name(),
                                        fleet.time().type(),
                                        column.declared().from(),
                                        column.declared().format())
                                : column.declared());
    }

    private void declareTable(String table, List<Declared> columns, String options) {
        cql.line("CREATE TABLE " + cql.name(table) + " " + cql.columns(columns)).line("  WITH (" + options + ");");
    }

    void declareEvidence() {
        cql.paragraph().remark("Guessed: " + Findings.evidence(fleet) + ".");
        Counter counter = fleet.counter();
        Cadence cadence = fleet.cadence();
        String start = "CREATE COMPLETENESS ON " + cql.name(name) + " WITH (";
        if (counter != null) {
            cql.remark("This holds only if the devices give the numbers, and not an export.");
            cql.line(start + "sequence = " + Quoted.text(counter.column().name())
                    + (counter.modulo() == 0 ? "" : ", modulo = " + counter.modulo()) + ");");
        } else if (cadence != null && fleet.timer().isPresent()) {
            cql.remark("A row is taken to open its period. If it closes it, add stamped = 'end'.");
            cql.line(start + optionsOf(cadence) + ");");
        } else {
            cql.remark(
                    "Every label is therefore UNKNOWN. The manual's page on completeness tells what evidence CREATE COMPLETENESS takes.");
        }
        if (fleet.timer().isPresent() && fleet.key().tracks().repeats() > 0) {
            cql.remark(
                    "Some rows have the time of their device's last, and no result that holds such a repeat may be COMPLETE. If they are copies, the stream option unique drops them.");
        }
    }

    private String optionsOf(Cadence cadence) {
        return "every = "
                + Quoted.text(
                        cadence.isShared()
                                ? Words.duration(cadence.longest(), fleet.countsTicks())
                                : RosterDraft.PERIOD)
                + (cadence.tolerance() == 0
                        ? ""
                        : ", tolerance = " + Quoted.text(Words.duration(cadence.tolerance(), fleet.countsTicks())));
    }

    void declareQuality() {
        if (!fleet.measures().isEmpty()) {
            files.put(name + ".ttl", OntologyDraft.of(fleet));
            cql.paragraph()
                    .remark("What a believable reading looks like.")
                    .line("CREATE QUALITY ON " + cql.name(name) + " WITH (ontology = " + Quoted.text(name + ".ttl")
                            + ");");
        }
    }
}
