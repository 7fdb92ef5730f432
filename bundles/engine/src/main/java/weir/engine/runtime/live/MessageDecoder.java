package weir.engine.runtime.live;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import weir.api.data.Column;
import weir.api.io.Decoder;
import weir.api.io.Endpoint;
import weir.api.io.Format;
import weir.api.io.Metadata;
import weir.api.io.Records;
import weir.api.live.Envelope;
import weir.api.problem.RunException;

/** Decodes a live transport's bytes into records that stay valid, with their metadata. */
final class MessageDecoder {
    private static final int RECORDS_AT_ONCE = 4096;
    private static final int LONGEST_RAW = 4096;

    private final Metadata metadata;
    private final Decoder decoder;

    /** Takes records, and may wait. */
    @FunctionalInterface
    interface RecordsConsumer {
        void take(Records records) throws InterruptedException;
    }

    MessageDecoder(Metadata metadata, Format format, Endpoint endpoint) {
        this.metadata = metadata;
        decoder = format.decoder(endpoint, metadata.others());
    }

    /** All the records of one message. What cannot be decoded of it is one broken record. */
    List<Records> decode(byte[] message, Envelope envelope) throws InterruptedException {
        var all = new ArrayList<Records>(1);
        try {
            decode(new ByteArrayInputStream(message), envelope, all::add);
        } catch (IOException | RunException failure) {
            all.add(broken(
                    failure,
                    new String(message, 0, Math.min(message.length, LONGEST_RAW), StandardCharsets.UTF_8),
                    envelope));
        }
        return all;
    }

    void decode(InputStream bytes, Envelope envelope, RecordsConsumer consumer)
            throws IOException, InterruptedException {
        try (bytes;
                Decoder.Cursor cursor = decoder.open(new SingleUseInput(envelope.origin(), bytes))) {
            for (Records records = cursor.read(RECORDS_AT_ONCE);
                    records != null;
                    records = cursor.read(RECORDS_AT_ONCE)) {
                String[] texts = IntStream.range(0, records.size())
                        .mapToObj(records::raw)
                        .toArray(String[]::new);
                long[] positions = LongStream.of(records.positions())
                        .map(line -> envelope.position() + line - 1)
                        .toArray();
                consumer.take(addressed(
                        new Records(records.columns(), positions, records.flaws(), row -> texts[row], envelope.origin())
                                .with(records.guesses()),
                        envelope));
            }
        }
    }

    Records broken(Exception cause, String raw, Envelope envelope) {
        return broken(1, String.valueOf(cause.getMessage()), raw, envelope);
    }

    /** So many records of which no value is known. */
    Records broken(int count, String detail, String raw, Envelope envelope) {
        List<Column> nulls = metadata.others().stream()
                .map(column -> Column.repeat(column.type(), null, count))
                .toList();
        List<Records.Flaw> flaws = IntStream.range(0, count)
                .mapToObj(row -> new Records.Flaw(row, detail, true))
                .toList();
        var positions = new long[count];
        Arrays.fill(positions, envelope.position());
        return addressed(new Records(nulls, positions, flaws, row -> raw, envelope.origin()), envelope);
    }

    private Records addressed(Records records, Envelope envelope) {
        return metadata.addTo(records, envelope.metadata()).in(envelope.partition());
    }

    private record SingleUseInput(String name, InputStream open) implements Decoder.Input {
        @Override
        public boolean isRepeatable() {
            return false;
        }
    }
}
