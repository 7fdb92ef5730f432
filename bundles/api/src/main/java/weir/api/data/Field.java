package weir.api.data;

/** A column's name and type. */
public record Field(String name, Type type) {}
