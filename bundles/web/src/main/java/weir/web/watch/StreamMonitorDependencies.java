package weir.web.watch;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import weir.api.engine.Defined;
import weir.api.engine.Session;
import weir.api.syntax.CqlQuoting;
import weir.api.syntax.Name;

/**
 * What a watch rests on, beside its stream's rows.
 *
 * @param declared the stream's declarations, without their places, which move when a script is edited
 * @param tables a digest of the finite relations that those name, such as the roster
 */
record StreamMonitorDependencies(List<String> declared, long tables) {
    static StreamMonitorDependencies of(Defined stream, Session session) {
        var digest = new AtomicLong();
        stream.declarations().stream()
                .flatMap(declared -> Stream.ofNullable(declared.from()))
                .map(Name::text)
                .distinct()
                .forEach(table -> MonitoringQueries.read(
                        session,
                        "SELECT * FROM " + CqlQuoting.name(table),
                        row -> digest.updateAndGet(sum -> sum * 0x9E3779B97F4A7C15L + row.hashCode() + 1)));
        return new StreamMonitorDependencies(declaredOn(stream), digest.get());
    }

    static List<String> declaredOn(Defined stream) {
        return stream.declarations().stream()
                .map(declared -> Stream.of(
                                        Stream.of(declared.kind()),
                                        declared.columns().stream(),
                                        Stream.ofNullable(declared.from()))
                                .flatMap(names -> names)
                                .map(Name::text)
                                .toList()
                        + " " + declared.options().toMap())
                .toList();
    }
}
