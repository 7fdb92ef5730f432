package weir.kit;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * A data folder that an earlier version stored, for a test to open. The folder {@code src/test/stored/NAME} has its scripts and inputs
 * in {@code given/}, and what that version added to them in {@code stored.zip}. Neither may ever change.
 */
public record StoredDataFolderFixture(String name) {
    private static final String DATA = "data/";
    private static final String RESULTS = "results/";

    /** Whether {@code -Dstore=NAME,...} asks for it to be written. One that exists is never written over. */
    public boolean isToBeStored() {
        return List.of(System.getProperty("store", "").split(",", -1)).contains(name);
    }

    /** Copies the scripts and inputs to a folder, and gives that. */
    public Path copyGivenTo(Path folder) throws IOException {
        write(filesIn(home().resolve("given")), folder);
        return folder;
    }

    /** Makes a folder the stored data folder, and gives that. */
    public Path unpackTo(Path folder) throws IOException {
        write(entries(DATA), copyGivenTo(folder));
        return folder;
    }

    /** The texts that were stored with it, by their names. */
    public Map<String, String> results() throws IOException {
        var texts = new TreeMap<String, String>();
        entries(RESULTS).forEach((file, bytes) -> texts.put(file, new String(bytes, StandardCharsets.UTF_8)));
        return texts;
    }

    /**
     * Stores a data folder as it is at one moment, as a crash would leave it if a session has it open.
     *
     * @param results what the storing version gives for the whole input when nothing disturbs it
     */
    public void store(Path data, Map<String, String> results) throws IOException {
        Map<String, byte[]> files = snapshot(data);
        files.keySet().removeAll(filesIn(home().resolve("given")).keySet());
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                zip.putNextEntry(new ZipEntry(DATA + file.getKey()));
                zip.write(file.getValue());
            }
            for (Map.Entry<String, String> result : results.entrySet()) {
                zip.putNextEntry(new ZipEntry(RESULTS + result.getKey()));
                zip.write(result.getValue().getBytes(StandardCharsets.UTF_8));
            }
        }
        Files.write(home().resolve("stored.zip"), bytes.toByteArray(), StandardOpenOption.CREATE_NEW);
    }

    /** The texts of the files in a folder, by their names, bar hidden ones. A missing folder has none. */
    public static Map<String, String> textsIn(Path folder) {
        var texts = new TreeMap<String, String>();
        try (Stream<Path> files = Files.exists(folder) ? Files.list(folder) : Stream.empty()) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (!file.getFileName().toString().startsWith(".")) {
                    texts.put(file.getFileName().toString(), Files.readString(file));
                }
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return texts;
    }

    private Path home() {
        return Path.of("src/test/stored", name);
    }

    /** Reads the folder again if a checkpoint was written meanwhile. */
    private static Map<String, byte[]> snapshot(Path data) throws IOException {
        while (true) {
            try {
                Map<String, byte[]> files = filesIn(data);
                if (files.keySet().equals(filesIn(data).keySet())) {
                    return files;
                }
            } catch (NoSuchFileException | UncheckedIOException replaced) {
                if (!Files.exists(data)) {
                    throw replaced;
                }
            }
        }
    }

    private static Map<String, byte[]> filesIn(Path folder) throws IOException {
        var contents = new TreeMap<String, byte[]>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                contents.put(folder.relativize(file).toString().replace('\\', '/'), Files.readAllBytes(file));
            }
        }
        return contents;
    }

    private Map<String, byte[]> entries(String prefix) throws IOException {
        var contents = new TreeMap<String, byte[]>();
        try (var zip = new ZipFile(home().resolve("stored.zip").toFile())) {
            for (ZipEntry entry : zip.stream().toList()) {
                if (entry.getName().startsWith(prefix)) {
                    contents.put(
                            entry.getName().substring(prefix.length()),
                            zip.getInputStream(entry).readAllBytes());
                }
            }
        }
        return contents;
    }

    private static void write(Map<String, byte[]> files, Path folder) throws IOException {
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            Path target = folder.resolve(file.getKey());
            Files.createDirectories(target.getParent());
            Files.write(target, file.getValue());
        }
    }
}
