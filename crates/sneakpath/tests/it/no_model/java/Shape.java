package zoo;

public abstract class Shape {
    public abstract double area();
}
