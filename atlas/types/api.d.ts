// Helpers over the declarations that scripts/api_types.py makes from the protos.

/** A message as a caller writes it, leaving out any field. */
type Sparse<T> = T extends (infer Item)[]
  ? Sparse<Item>[]
  : T extends object
    ? { [Field in keyof T]?: Sparse<T[Field]> }
    : T;

/** The names of a message's repeated fields. */
type ListField<T> = { [Field in keyof T]-?: T[Field] extends unknown[] ? Field : never }[keyof T];
