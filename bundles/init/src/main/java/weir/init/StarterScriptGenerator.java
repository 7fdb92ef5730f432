package weir.init;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import weir.api.engine.Session;
import weir.api.problem.Place;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.init.draft.DraftCommentWording;
import weir.init.draft.DraftScriptAndFiles;
import weir.init.draft.StreamGuessExplanations;
import weir.init.guess.GuessedStream;
import weir.init.sample.FileSample;
import weir.init.sample.FileSampler;
import weir.init.sample.SampleQueryRunner;
import weir.init.sample.SampledFileGroup;

/** From some files to a draft in a folder. */
public final class StarterScriptGenerator {
    private final SampleQueryRunner runner;
    private final Path folder;
    private final PrintWriter out;

    /** @param out is told what was found and written */
    public StarterScriptGenerator(Session session, Path folder, PrintWriter out) {
        runner = new SampleQueryRunner(session, folder.toAbsolutePath().normalize());
        this.folder = folder;
        this.out = out;
    }

    /**
     * Gives the script's path.
     *
     * @param replace whether an earlier draft may be written over
     * @throws RunException if a file cannot be read, none has a time, or the draft cannot be written
     */
    public Path run(List<Path> files, boolean replace) {
        try {
            Files.createDirectories(folder);
            DraftScriptAndFiles draft = draft(files);
            write(draft, files, replace);
            draft.streams().forEach((name, fleet) -> tell(name, fleet, draft));
            Path script = folder.resolve(draft.script());
            out.println("wrote "
                    + draft.files().keySet().stream()
                            .map(name -> folder.resolve(name).toString())
                            .collect(Collectors.joining(", ")));
            out.println("read the script's remarks, and then: weir run "
                    + (script.toString().matches("[\\w./\\\\-]+") ? script : "\"" + script + "\""));
            return script;
        } catch (IOException failure) {
            throw new RunException(
                    "cannot write the draft into " + runner.folder() + " (" + failure
                            + "); name another folder with --to",
                    failure);
        }
    }

    private DraftScriptAndFiles draft(List<Path> files) throws IOException {
        List<FileSample> samples = SampledFileGroup.of(files, runner).stream()
                .map(group -> FileSampler.of(group, runner))
                .toList();
        List<GuessedStream> fleets = GuessedStream.among(samples);
        if (fleets.isEmpty()) {
            SampledFileGroup first = samples.get(0).group();
            throw new RunException(
                    first.path() + ": no column seems to hold a time, among " + String.join(", ", first.headers())
                            + "; declare the stream yourself, and give that column a FORMAT");
        }
        List<FileSample> tables = samples.stream()
                .filter(sample -> fleets.stream().noneMatch(fleet -> fleet.uses(sample)))
                .toList();
        tables.forEach(table -> out.println(table.group().path()
                + ": has no time, and no row for each device, so it is a plain table and no roster"));
        return DraftScriptAndFiles.of(fleets, tables, runner);
    }

    private void write(DraftScriptAndFiles draft, List<Path> inputs, boolean replace) throws IOException {
        for (String name : draft.files().keySet()) {
            Path file = folder.resolve(name);
            if (inputs.stream()
                    .anyMatch(input -> input.toAbsolutePath()
                            .normalize()
                            .equals(file.toAbsolutePath().normalize()))) {
                throw new ScriptException(
                        Place.NOWHERE, file + " is one of the files to read; name another folder with --to");
            }
            if (!replace && Files.exists(file)) {
                throw new ScriptException(
                        Place.NOWHERE,
                        file + " is there already; name another folder with --to, or replace it with --force");
            }
        }
        for (var file : draft.files().entrySet()) {
            Files.writeString(folder.resolve(file.getKey()), file.getValue());
        }
    }

    private void tell(String name, GuessedStream fleet, DraftScriptAndFiles draft) {
        var lines = new ArrayList<>(
                List.of(StreamGuessExplanations.hierarchy(fleet), StreamGuessExplanations.evidence(fleet)));
        lines.addAll(StreamGuessExplanations.cautions(fleet));
        fleet.measures().stream()
                .filter(measure -> measure.outside() > 0)
                .forEach(measure -> lines.add(measure.column().name() + " has "
                        + DraftCommentWording.count(measure.outside(), "implausible value")));
        if (fleet.hasEvidence() && fleet.sample().isWhole()) {
            lines.addAll(StreamGuessExplanations.outages(fleet, name, draft.declarations(), runner));
        }
        out.println(name + ": " + (fleet.sample().isWhole() ? "" : "the first ")
                + DraftCommentWording.count(fleet.sample().size(), "row") + ", timed by "
                + fleet.time().name());
        lines.forEach(line -> out.println("  " + line));
    }
}
