package weir.scripts.uncertainty;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.scripts.uncertainty.RandomFormulas.WorldValues;

/** A few generated rows that may not exist, with two discrete columns, and every world that they allow. */
final class UncertainRelation {
    static final String COLUMNS =
            "id BIGINT, site BIGINT, p DOUBLE, x BIGINT, x2 BIGINT, wx DOUBLE, y BIGINT, y2 BIGINT, wy DOUBLE";
    static final String UNCERTAINTY =
            "(existence = 'p', x = 'DISCRETE(x, wx, x2, 1 - wx)', y = 'DISCRETE(y, wy, y2, 1 - wy)')";

    private final StringBuilder csv = new StringBuilder("id,site,p,x,x2,wx,y,y2,wy\n");
    private List<WeightedWorld> worlds = List.of(new WeightedWorld(1, List.of()));

    record UncertainRow(long id, long site, WorldValues values) {}

    record WeightedWorld(double weight, List<UncertainRow> rows) {}

    UncertainRelation(Random random, int size) {
        for (int id = 0; id < size; id++) {
            long site = random.nextInt(2);
            double p = chance(random);
            double wx = chance(random);
            double wy = chance(random);
            WorldValues first = new WorldValues(value(random), value(random));
            WorldValues second = new WorldValues(value(random), value(random));
            csv.append("%d,%d,%s,%s,%s,%s,%s,%s,%s\n"
                    .formatted(id, site, p, first.x(), second.x(), wx, first.y(), second.y(), wy)
                    .replace("null", ""));
            var ways = new ArrayList<>(List.of(new WeightedWorld(1 - p, List.of())));
            for (boolean firstX : List.of(true, false)) {
                for (boolean firstY : List.of(true, false)) {
                    var values = new WorldValues((firstX ? first : second).x(), (firstY ? first : second).y());
                    ways.add(new WeightedWorld(
                            p * (firstX ? wx : 1 - wx) * (firstY ? wy : 1 - wy),
                            List.of(new UncertainRow(id, site, values))));
                }
            }
            worlds = worlds.stream()
                    .flatMap(world -> ways.stream()
                            .filter(way -> way.weight > 0)
                            .map(way -> new WeightedWorld(
                                    world.weight * way.weight,
                                    Stream.concat(world.rows.stream(), way.rows.stream())
                                            .toList())))
                    .toList();
        }
    }

    String csv() {
        return csv.toString();
    }

    List<WeightedWorld> worlds() {
        return worlds;
    }

    private static double chance(Random random) {
        return (1 + random.nextInt(8)) / 8.0;
    }

    private static @Nullable Long value(Random random) {
        return random.nextInt(8) == 0 ? null : Long.valueOf(random.nextInt(6));
    }
}
