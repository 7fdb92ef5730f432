package weir.files.read;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import weir.api.problem.RunException;

/**
 * The files that one reader on a cluster has.
 *
 * @param among how many files all readers have together
 */
record ReaderFileAssignment(List<String> names, int among) {
    static ReaderFileAssignment of(byte[] bytes) {
        List<String> parts = List.of(new String(bytes, StandardCharsets.UTF_8).split("\0", -1));
        return new ReaderFileAssignment(parts.subList(1, parts.size()), Integer.parseInt(parts.get(0)));
    }

    byte[] toBytes() {
        return (among + "\0" + String.join("\0", names)).getBytes(StandardCharsets.UTF_8);
    }

    List<FileDecoderInput> pick(List<FileDecoderInput> found) {
        Map<String, FileDecoderInput> byName =
                found.stream().collect(Collectors.toMap(FileDecoderInput::name, input -> input));
        return names.stream()
                .map(name -> Optional.ofNullable(byName.get(name)).orElseThrow(() -> missing(name)))
                .toList();
    }

    private static RunException missing(String name) {
        return new RunException(
                name
                        + ": was among the inputs when the job began, and is not now; put it where every machine finds it under the stream's path, or start anew");
    }
}
