package weir.api.data;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The fields of a relation. Names are matched exactly, and differ from each other everywhere but in a query's result. */
public record Schema(List<Field> fields) {
    public static final Schema EMPTY = new Schema(List.of());

    public Schema {
        fields = List.copyOf(fields);
    }

    public static Schema of(Field... fields) {
        return new Schema(List.of(fields));
    }

    public int size() {
        return fields.size();
    }

    public List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    public List<Type> types() {
        return fields.stream().map(Field::type).toList();
    }

    public boolean has(String name) {
        for (Field field : fields) {
            if (field.name().equals(name)) {
                return true;
            }
        }
        return false;
    }

    /** The position of a field, which must exist. */
    public int indexOf(String name) {
        for (int index = 0; index < fields.size(); index++) {
            if (fields.get(index).name().equals(name)) {
                return index;
            }
        }
        throw new IllegalArgumentException("no column " + name + " among " + names());
    }

    public int[] indexesOf(List<String> names) {
        return names.stream().mapToInt(this::indexOf).toArray();
    }

    public Field field(String name) {
        return fields.get(indexOf(name));
    }

    /** The field that a user means by a name: the exact match, or else the first that differs only in letter case. */
    public Optional<Field> find(String name) {
        return has(name)
                ? Optional.of(field(name))
                : fields.stream()
                        .filter(field -> field.name().equalsIgnoreCase(name))
                        .findFirst();
    }

    public Schema select(List<String> names) {
        return new Schema(names.stream().map(this::field).toList());
    }

    public Schema plus(Schema more) {
        return new Schema(Stream.concat(fields.stream(), more.fields.stream()).toList());
    }

    /** The wanted name, with a number added if a field has it already. */
    public String unusedName(String wanted) {
        String name = wanted;
        for (int number = 2; has(name); number++) {
            name = wanted + "#" + number;
        }
        return name;
    }
}
