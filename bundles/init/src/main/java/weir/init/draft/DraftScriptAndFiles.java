package weir.init.draft;

import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import weir.api.syntax.CqlQuoting;
import weir.init.guess.GuessedStream;
import weir.init.guess.UserRosterTable;
import weir.init.sample.FileSample;
import weir.init.sample.HeaderToColumnNameConverter;
import weir.init.sample.SampleColumn;
import weir.init.sample.SampleQueryRunner;

/**
 * A script and the files that it names.
 *
 * @param streams by their names in the script
 * @param declarations the script without its query
 * @param files the texts by their names, the script last
 */
public record DraftScriptAndFiles(
        Map<String, GuessedStream> streams, String declarations, String script, Map<String, String> files) {
    /** @param tables the files that are neither a stream nor a roster */
    public static DraftScriptAndFiles of(List<GuessedStream> fleets, List<FileSample> tables, SampleQueryRunner runner)
            throws IOException {
        var namer = new HeaderToColumnNameConverter();
        var streams = new LinkedHashMap<String, GuessedStream>();
        fleets.forEach(fleet -> streams.put(namer.of(fleet.sample().group().title()), fleet));
        var files = new LinkedHashMap<String, String>();
        var cql = new CqlScriptBuilder(runner)
                .remark(
                        "Drafted by weir init. It runs as it stands; the remarks say what was guessed, for you to check.");
        ZoneId zone = runner.session().zone();
        if (!zone.normalized().equals(ZoneOffset.UTC)) {
            cql.paragraph().line("SET time_zone = " + CqlQuoting.text(zone.getId()) + ";");
        } else if (fleets.stream().anyMatch(fleet -> fleet.sample().hasLocalTimes())) {
            cql.paragraph()
                    .remark(
                            "The times have no offset, and are taken as UTC. If they are local, name their zone, or a change of the clocks will look like an outage or like repeats:")
                    .remark("SET time_zone = 'Europe/Berlin';");
        }
        for (var stream : streams.entrySet()) {
            var draft = new StreamDeclarationDraft(stream.getValue(), stream.getKey(), cql, files);
            UserRosterTable given = stream.getValue().given();
            draft.declareStream();
            draft.declareRoster(
                    namer.of(
                            given == null
                                    ? stream.getKey() + "_roster"
                                    : given.table().group().title()),
                    zone);
            draft.declareEvidence();
            draft.declareQuality();
        }
        tables.forEach(table -> cql.paragraph()
                .remark("This file has no time and is no roster, so it is a table to join.")
                .line("CREATE TABLE "
                        + cql.name(namer.of(table.group().title())) + " "
                        + cql.columns(table.sampleColumns().stream()
                                .map(SampleColumn::declared)
                                .toList()))
                .line("  WITH (" + table.group().optionsInCql(table.options()) + ");"));
        String declarations = cql.toString();
        List<String> names = List.copyOf(streams.keySet());
        for (int index = names.size() - 1; index >= 0; index--) {
            cql.paragraph();
            if (index > 0) {
                cql.remark("A run prints one query. To see this one, select from the view.")
                        .line("CREATE VIEW " + namer.of(names.get(index) + "_summary") + " AS");
            }
            cql.line(SummaryQueryDraft.of(fleets.get(index), cql.name(names.get(index)), cql));
        }
        String script = names.get(0) + ".cql";
        files.put(script, cql.toString());
        return new DraftScriptAndFiles(streams, declarations, script, files);
    }
}
